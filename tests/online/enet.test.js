// The real server and real clients over ENet, some through a bad relay.
import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { startBots } from "../support/bots.js";
import { reprise, scratch, startServer, until } from "../support/programs.js";
import { startProxy } from "./proxy.js";

describe("over ENet", { concurrency: 4 }, () => {
  let server;
  before(async () => {
    server = await startServer();
  });
  after(async () => assert.equal((await server.stop()).status, 0, server.stderr));

  const matchAt = (id) => server.json(`/api/matches/${id}`);

  async function assertAllEndedAsTheServer(summary) {
    const [{ id, state_hashes }] = summary.finished;
    const match = await matchAt(id);
    assert.equal(match.status, "finished");
    assert.deepEqual(new Set(state_hashes), new Set([match.state_hash]));
    assert.equal(summary.desyncs, 0);
    return match;
  }

  /** Plays through a relay, tapping for the first three seconds. */
  async function tapThrough(t, route, seconds) {
    const proxy = await startProxy(server.port, route);
    t.after(proxy.close);
    const home = scratch();
    const taps = Array.from({ length: 20 }, (_, i) => `${i * 9} fire\n${i * 9 + 1}\n`);
    writeFileSync(join(home, "taps.txt"), taps.join(""));
    const words = `arena --players 2 --inputs taps.txt --option seconds=${seconds}`;
    const summary = await startBots(proxy.address, words, { home }).summary();
    return { summary, match: await assertAllEndedAsTheServer(summary) };
  }

  test("300 ms, 20% loss, duplicates and reordering lose and double no press", async (t) => {
    const route = { delay: (random) => 120 + 60 * random(), loss: 0.2, duplicates: 0.1 };
    const { summary, match } = await tapThrough(t, route, 14);
    assert.equal(summary.presses_sent, 40);
    assert.equal(match.stats.shots, 40);
  });

  test("a state of 1 MiB is caught up with at 5% loss, on one link", async (t) => {
    const home = scratch();
    const words = "vast --names giant --option seconds=25";
    const first = startBots(server.address, words, { home });
    const id = await first.match();
    await until("some play", async () => (await matchAt(id)).ticks > 10);
    await first.stop("SIGKILL");

    const proxy = await startProxy(server.port, { delay: () => 10, loss: 0.05 });
    t.after(proxy.close);
    const second = startBots(proxy.address, words, { home });
    assert.equal(await second.match(), id);
    const summary = await second.summary();
    await assertAllEndedAsTheServer(summary);
    assert.equal(summary.reconnects, 0);
    assert.ok(summary.presses_sent > 0 && proxy.counts.down > 2 ** 20);
  });

  test("a player rejoins Caverns over a path that drops datagrams above 1,200 bytes", async (t) => {
    const proxy = await startProxy(server.port, { maxSize: 1200 });
    t.after(proxy.close);
    const home = scratch();
    const words = "caverns --names tunnel --seconds";
    const first = startBots(proxy.address, `${words} 60`, { home });
    const id = await first.match();
    await until("some play", async () => (await matchAt(id)).ticks > 120);
    await first.stop("SIGKILL");

    const second = startBots(proxy.address, `${words} 4`, { home });
    const summary = await second.summary();
    assert.equal(proxy.counts.largest, 1200, "the snapshot fills datagrams, and no more");
    assert.equal(await second.match(), id);
    assert.ok(summary.presses_sent > 0);
  });

  test("a name belongs to the first key, in any letter case, and the key can be carried", async () => {
    const [first, second] = [scratch(), scratch()];
    const play = (name, home) =>
      startBots(server.address, `arena --option seconds=1 --names ${name}`, { home }).exited;
    assert.equal((await play("Zoë", first)).status, 0);
    const refused = await play("ZOE\u0308\u200b", second);
    assert.equal(refused.status, 1);
    assert.match(refused.stderr, /ZOË/);

    const key = join(first, "reprise/player.key");
    assert.equal(statSync(key).mode & 0o077, 0);
    writeFileSync(
      join(second, "reprise/player.key"),
      readFileSync(key, "utf8").replace("\n", "\r\n"),
    );
    assert.equal((await play("ZOË", second)).status, 0);
  });

  test("a changed server key stops the client until it is accepted", async (t) => {
    const home = scratch();
    const play = ({ address }, more = "") =>
      startBots(address, `arena --option seconds=1${more}`, { home }).exited;
    const old = await startServer();
    assert.equal((await play(old)).status, 0);
    await old.stop();
    const replaced = await startServer({ port: old.port });
    t.after(() => replaced.stop());

    const stopped = await play(replaced);
    assert.equal(stopped.status, 1);
    assert.match(stopped.stderr, /^reprise: the key of .* has changed.*--accept-new-key.*\n$/);
    assert.equal((await play(replaced, " --accept-new-key")).status, 0);
    assert.equal((await play(replaced)).status, 0);
  });

  test("a spectator is kept behind by the room's delay, to the very end", async () => {
    const started = Date.now();
    const bots = startBots(server.address, "arena --option seconds=2 --delay 5 --spectators 1");
    const id = await bots.match();
    const early = await matchAt(id);
    assert.ok(Date.now() - started > 5000 || !early.ticks);
    const summary = await bots.summary();
    assert.ok(Date.now() - started >= 7000);
    await assertAllEndedAsTheServer(summary);
  });

  test("garbage on the port disturbs no match", async () => {
    const bots = startBots(server.address, "arena --option seconds=3");
    await bots.match();
    const socket = createSocket("udp4");
    for (let i = 0; i < 1500; i++) {
      const garbage = Buffer.alloc(i % 100 ? (i * 7) % 200 : 9000).map((_, at) => i * at * 31 + i);
      if (i % 2 && garbage.length > 4) garbage.writeUInt16BE(i % 4 === 1 ? 0x0fff : 0);
      await new Promise((sent) => socket.send(garbage, server.port, "127.0.0.1", sent));
      if (i % 50 === 0) await sleep(20);
    }
    socket.close();
    await assertAllEndedAsTheServer(await bots.summary());
  });

  test("bots that run out of time give up their seats", async () => {
    const bots = startBots(server.address, "arena --option seconds=600 --players 2 --seconds 6");
    const id = await bots.match();
    await bots.summary();
    await until("the end", async () => (await matchAt(id)).status === "abandoned", 30);
  });

  test("an unreachable server and a mistyped one are each named in one line", async (t) => {
    const silent = await startProxy(server.port, { loss: 1 });
    t.after(silent.close);
    const unreachable = await startBots(silent.address, "heights").exited;
    assert.equal(unreachable.status, 1);
    assert.match(unreachable.stderr, /^reprise: cannot reach 127.0.0.1:\d+: no answer.*\n$/);
    const typo = await reprise(["bots", "heights", "--server", "localhost:74700"]);
    assert.match(typo.stderr, /^reprise: a server is HOST:PORT.*\n$/);
  });
});
