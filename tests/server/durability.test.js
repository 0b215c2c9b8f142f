import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { build, launch, scratch, testGames, until } from "../support/programs.js";
import {
  assertVerifies,
  databaseOf,
  download,
  matchWhen,
  metric,
  play,
  saved,
  serve,
  tally,
  watch,
} from "./fixtures.js";
import { killRepeatedly } from "./kills.js";

const isFinished = (match) => match.status === "finished";

test("kill -9 loses no saved match and nothing seen, and live matches go on", async (t) => {
  t.diagnostic(`seconds lost: ${(await killRepeatedly(t, 3)).map((loss) => loss.toFixed(2))}`);
});

test("a stop is a pause: players and spectators go on to the same end", async (t) => {
  const server = await serve(t);
  const bots = play(t, server, "arena --players 2 --option seconds=3 --spectators 1");
  const id = await bots.match();
  await matchWhen(server, id, (match) => match.ticks > 20);
  const watcher = await watch(server, id);
  assert.equal((await server.stop()).status, 0, server.stderr);
  await watcher.ended;
  assert.equal(watcher.code, 1001);

  const restarted = await serve(t, { home: server.home, port: server.port });
  const { finished, desyncs } = await bots.summary();
  const match = await matchWhen(restarted, id, isFinished);
  assert.deepEqual([finished[0].state_hashes, desyncs], [Array(3).fill(match.state_hash), 0]);
  await assertVerifies(await download(restarted, id));
});

test("a match whose version is gone is interrupted, and plays as far as it goes", async (t) => {
  const server = await serve(t);
  const id = await play(t, server, "tally --option ticks=600000").match();
  const { ticks } = await matchWhen(server, id, (match) => match.ticks > 30);
  await server.stop("SIGKILL");
  const upgraded = await serve(t, { home: server.home, games: tally("second_version") });
  const match = await upgraded.json(`/api/matches/${id}`);
  assert.ok(match.status === "interrupted" && match.ticks >= ticks);
  assert.deepEqual((await upgraded.json("/api/matches?status=live")).matches, []);
  await assertVerifies(await download(upgraded, id));
});

test("a match that keeps crashing the server is closed, and the others go on", async (t) => {
  const games = tally("crashing");
  let server = await serve(t, { games });
  const { home, port } = server;
  const innocent = await play(t, server, "tally --option ticks=600000").match();
  const guilty = await play(t, server, `tally --mode quickest --inputs ${saved("0\n")}`).match();
  for (let crash = 0; crash < 2; crash++) {
    assert.equal((await server.exited).status, "SIGILL");
    server = await serve(t, { home, port, games });
  }
  assert.equal((await server.json(`/api/matches/${guilty}`)).status, "interrupted");
  assert.match(server.stderr, /keeps crashing/);
  const { ticks } = await server.json(`/api/matches/${innocent}`);
  await matchWhen(server, innocent, (match) => match.status === "live" && match.ticks > ticks);
});

/** Plays a match to its end while the server cannot save. `block` gives the way to unblock. */
async function assertOutlasts(t, server, block, cause) {
  const bots = play(t, server, "arena --players 8 --option seconds=5");
  const id = await bots.match();
  await matchWhen(server, id, () => true);
  const watcher = await watch(server, id);
  const unblock = await block();
  const health = await until("trouble", async () => (await server.json("/healthz")).error);
  assert.match(health, cause);
  const refused = await until("a new match to be refused", async () => {
    const run = await play(t, server, "tally --option ticks=5").exited;
    return run.status && run;
  });
  assert.match(refused.stderr, cause);
  await until(
    "the match to be played out",
    async () => (await metric(server, "write_lag_seconds")) > 6,
  );
  assert.equal((await server.json(`/api/matches/${id}`)).status, "live");
  assert.ok(watcher.ticks.at(-1) < 300);

  await unblock();
  const { finished } = await bots.summary();
  const match = await matchWhen(server, id, isFinished);
  await watcher.ended;
  assert.equal(finished[0].state_hashes[0], match.state_hash);
  assert.deepEqual(watcher.bytes(), await download(server, id));
  await assertVerifies(watcher.bytes());
  assert.deepEqual(await server.json("/healthz"), { status: "ok" });
  await play(t, server, "tally --option ticks=5").summary();
}

test("a lock held by another program loses nothing", async (t) => {
  const server = await serve(t);
  const lock = async () => {
    const holder = launch("sqlite3", [databaseOf(server.home)]);
    holder.child.stdin.write(".timeout 60000\nBEGIN IMMEDIATE;\n");
    return () => holder.child.stdin.end();
  };
  await assertOutlasts(t, server, lock, /locked/);
});

const canMount =
  spawnSync("unshare", ["-Urm", "mount", "-t", "tmpfs", "none", scratch()]).status === 0;

test("a full disk loses nothing", { skip: !canMount && "needs user namespaces" }, async (t) => {
  // The server gets a small disk of its own, in a mount namespace that ends with it.
  const disk = scratch();
  const server = launch("unshare", [
    ...["-Urm", "sh", "-c", 'mount -t tmpfs -o size=48m none "$0" && exec "$@"', disk],
    ...[join(build, "bin/reprise-server"), "--db", join(disk, "server.db"), "--port", 0],
    ...["--games", testGames, ...tally()],
  ]);
  t.after(() => server.stop());
  [server.url, server.address] = await until("its address", () =>
    server.stdout.match(/http:..(\S+)(?= )/),
  );
  server.json = async (path) => (await fetch(server.url + path)).json();
  const filler = `/proc/${server.child.pid}/root${disk}/filler`;
  const fill = () => {
    assert.throws(() => writeFileSync(filler, Buffer.alloc(48 << 20)), /ENOSPC/);
    return () => rmSync(filler);
  };
  await assertOutlasts(t, server, fill, /disk is full/);
});
