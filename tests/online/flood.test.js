// Play on a server whose port also gets a steady stream of datagrams that lead nowhere.
import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { test } from "node:test";
import { startBots } from "../support/bots.js";
import { startServer, until } from "../support/programs.js";
import { startProxy } from "./proxy.js";

/** An ENet connect for two channels. */
const connect = Buffer.alloc(52);
connect.set([0x8f, 0xff, 0, 0, 0x82, 0xff, 0, 1, 0, 0, 0xff, 0xff]);
connect.writeUInt32BE(2, 20);

/** Sends 1,000 a second, each from a new loopback address, until the test ends or for 30 s. */
function flood(t, port, datagram) {
  const began = Date.now();
  const progress = { sent: 0 };
  const timer = setInterval(() => {
    for (; progress.sent < Math.min(Date.now() - began, 30_000); progress.sent++) {
      const socket = createSocket("udp4");
      socket.bind(0, `127.1.${progress.sent >> 7}.${1 + (progress.sent & 127)}`);
      socket.send(datagram, port, "127.0.0.1", () => socket.close());
    }
  }, 10);
  t.after(() => clearInterval(timer));
  return progress;
}

async function assertPlayGoesOn(t, datagram, headStart) {
  const server = await startServer();
  const progress = flood(t, server.port, datagram);
  const proxy = await startProxy(server.port, { delay: () => 150 });
  t.after(proxy.close);
  t.after(() => server.stop());
  await until("the flood to build up", () => progress.sent > headStart);

  const bots = startBots(proxy.address, "arena --players 8 --option seconds=4");
  t.after(() => bots.stop("SIGKILL"));
  await until("the players to get in", () => bots.stdout.includes("\n"), 10);
  const id = await bots.match();
  const ticks = async () => (await server.json(`/api/matches/${id}`)).ticks;
  await until("play", ticks);
  await until("four seconds of ticks", async () => (await ticks()) >= 240, 6);
  const summary = await bots.summary();
  assert.deepEqual([summary.finished.length, summary.reconnects, summary.desyncs], [1, 0, 0]);
}

test("with 1,000 a second of", { concurrency: 2 }, async (t) => {
  await Promise.all([
    t.test("empty datagrams, players get in and play", (t) =>
      assertPlayGoesOn(t, Buffer.alloc(0), 500),
    ),
    t.test("connects that are never finished, players get in and play", (t) =>
      assertPlayGoesOn(t, connect, 4200),
    ),
  ]);
});
