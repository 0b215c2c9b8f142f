// Players on the WebSocket at /api/play.
// Label: quick
import assert from "node:assert/strict";
import test from "node:test";
import { assertVerifies, descriptorsOf, download, play, serve } from "../server/fixtures.js";
import { until } from "../support/programs.js";
import {
  assertInStep,
  BINARY,
  CLOSE,
  CONTINUATION,
  frame,
  isServed,
  openLink,
  PING,
  PONG,
  startWebBots,
} from "./fixtures.js";

test("WebSocket and ENet players finish one match in step", async (t) => {
  const server = await serve(t);
  const words = "arena --players 4 --option seconds=2";
  const bots = startWebBots(t, server.address, words, { env: { MIXED_LINKS: 1 } });
  const [id] = await assertInStep(server, bots);
  await assertVerifies(await download(server, id));
});

test("players and spectators are sent on to the worker that has their room", async (t) => {
  const server = await serve(t, { args: ["--workers", 3] });
  const words = "arena --players 4 --matches 12 --spectators 1 --option seconds=2";
  await assertInStep(server, startWebBots(t, server.address, words), 12);
  assert.ok(await isServed(await openLink(server.url, `?port=${server.port + 2}`)));
  const { status, error } = await openLink(server.url, `?port=${server.port + 3}`);
  assert.deepEqual([status, error], [404, `this server has no host on port ${server.port + 3}`]);
  assert.equal((await openLink(server.url, "?port=first")).status, 400);
});

test("only the site's own pages may open it", async (t) => {
  const server = await serve(t, { args: ["--public-url", "https://example.org/games"] });
  const statusFrom = async (Origin) =>
    (await openLink(server.url, "", { headers: { Origin } })).status;
  for (const origin of [server.url, "https://example.org"]) {
    assert.equal(await statusFrom(origin), 101, origin);
  }
  const near = ["https://example.or", "https://example.org.test", "http://example.org", "https:/"];
  for (const origin of ["null", "", "http://127.0.0.1", `${server.url}0`, ...near]) {
    assert.equal(await statusFrom(origin), 403, origin);
  }
});

test("a bad message closes its link, and pings may come between fragments", async (t) => {
  const server = await serve(t);
  const codeAfter = async (...frames) => {
    const link = await openLink(server.url);
    link.socket.write(Buffer.concat(frames));
    return link.closeCode();
  };
  const half = Buffer.alloc(17 << 10);
  assert.equal(await codeAfter(frame(BINARY, [])), 1008);
  assert.equal(await codeAfter(frame(BINARY, [2, 0])), 1008);
  assert.equal(await codeAfter(frame(BINARY, Buffer.alloc(33 << 10))), 1009);
  assert.equal(await codeAfter(frame(BINARY, half, false), frame(CONTINUATION, half)), 1009);
  assert.equal(await codeAfter(frame(CONTINUATION, [0])), 1002);
  assert.equal(await codeAfter(frame(CLOSE, [3, 232])), 1000);

  const link = await openLink(server.url);
  link.send(BINARY, [0], false);
  link.send(PING, [9, 9]);
  assert.deepEqual([...(await link.next(PONG))], [9, 9]);
  link.send(CONTINUATION, "no hello");
  assert.equal(await link.closeCode(), 1000, "the host, not the link, refuses it");
});

test("a link that sends frames without end is closed", async (t) => {
  const link = await openLink((await serve(t)).url);
  link.socket.write(Buffer.concat(Array(50000).fill(frame(PONG, []))));
  assert.equal(await link.closeCode(), 1008);
});

test("an address's links are limited, by the address behind the proxy", async (t) => {
  const server = await serve(t, { args: ["--trust-proxy", "127.0.0.1", "--max-per-address", 4] });
  const from = (address) => openLink(server.url, "", { headers: { "X-Forwarded-For": address } });
  for (let i = 0; i < 4 + 16; i++) assert.ok(await isServed(await from(`2001:db8::${i + 1}`)));
  assert.equal(await (await from("2001:db8::ffff")).closeCode(), 1013);
  assert.ok(await isServed(await from("2001:db8:0:1::1")));
});

test("WebSocket and ENet players count together against an address's limit", async (t) => {
  const server = await serve(t, { args: ["--max-per-address", 2] });
  await play(t, server, "arena --players 2 --option seconds=60").match();
  const { stderr } = await startWebBots(t, server.address, "arena --players 1 --names web").exited;
  assert.match(stderr, /at most 2 connections from one address/);
});

test("links that are cut leave nothing behind, and the rest are told when it stops", async (t) => {
  const server = await serve(t);
  const last = await openLink(server.url);
  const before = descriptorsOf(server.child.pid);
  const links = await Promise.all(Array.from({ length: 200 }, () => openLink(server.url)));
  for (const [i, { socket }] of links.entries()) socket[i % 2 ? "resetAndDestroy" : "end"]();
  await until("the sockets to close", () => descriptorsOf(server.child.pid) <= before);
  assert.equal((await server.stop()).status, 0, server.stderr);
  assert.ok([1000, 1001].includes(await last.closeCode()));
});
