import assert from "node:assert/strict";
import test from "node:test";
import { residentKiB } from "../bench/measure.js";
import { scratch, until } from "../support/programs.js";
import {
  descriptorsOf,
  download,
  matchWhen,
  metric,
  play,
  rawConnection,
  serve,
  serveUnder,
  simulate,
  upload,
  watch,
} from "./fixtures.js";

const health = (more = "") => `GET /healthz HTTP/1.1\r\nHost: x\r\n${more}\r\n`;

async function answerOn(socket, text) {
  socket.received = "";
  socket.write(text);
  await until("an answer", () => socket.received.endsWith("}"));
  return socket.received;
}

/** Sends requests on one connection until one is refused, and gives that answer. */
async function exhaust(server, headerOf) {
  const requests = Array.from({ length: 2000 }, (_, index) => health(headerOf(index)));
  const socket = await rawConnection(server);
  let answer = "";
  while (requests.length && !answer.includes(" 429 "))
    answer = await answerOn(socket, requests.pop());
  socket.destroy();
  return answer;
}

async function connectionsAreLimited(t) {
  const server = await serve(t, { args: ["--max-per-address", 3] });
  const held = [];
  while (held.length < 3) {
    held.push(await rawConnection(server));
    assert.match(await answerOn(held.at(-1), health()), /^HTTP\/1.1 200/);
  }
  assert.match(
    await answerOn(await rawConnection(server), health()),
    /429.*connections.*limit is 3/s,
  );
  held.pop().destroy();
  await until("room again", async () => (await fetch(`${server.url}/healthz`)).ok);
  for (const socket of held) socket.destroy();
}

async function theServerHasLimitsToo(t) {
  const server = await serveUnder(t, ["prlimit", "--nofile=256"], scratch());
  const id = await play(t, server, "tally --option ticks=600000").match();
  const held = [];
  t.after(() => held.map((socket) => socket.destroy()));
  await until(
    "the match",
    async () => (await watch(server, id, "?from=999999")).statusCode === 400,
  );
  while (held.length < 108) held.push((await watch(server, id)).socket);
  assert.equal((await watch(server, id)).statusCode, 503);
  let answer = "";
  while (!answer.includes(" 503 ")) {
    held.push(await rawConnection(server));
    answer = await answerOn(held.at(-1), health());
  }
  assert.match(answer, /limit of 16 connections/);
}

async function forwardedAddressesAreIgnored(t) {
  const server = await serve(t, { args: ["--max-per-address", 1] });
  const answer = await exhaust(server, (index) => `X-Forwarded-For: 10.0.0.${index % 250}\r\n`);
  assert.match(answer, /429.*Retry-After.*requests.*limit is 1 a second/s);
}

async function forwardedAddressesAreFollowed(t) {
  const server = await serve(t, { args: ["--max-per-address", 1, "--trust-proxy", "127.0.0.1"] });
  const forged = (index) => `X-Forwarded-For: 10.0.0.${index % 250}, 2001:db8::${index}\r\n`;
  assert.match(await exhaust(server, forged), /429.*requests/s);
  const headers = { "X-Forwarded-For": "192.0.2.1" };
  assert.ok((await fetch(`${server.url}/healthz`, { headers })).ok);

  const id = await play(t, server, "tally --option ticks=600000").match();
  await matchWhen(server, id, () => true);
  const watcher = await watch(server, id, "", { headers });
  assert.equal((await watch(server, id, "", { headers })).statusCode, 429);
  watcher.socket.destroy();
}

async function ordinaryUseIsNotLimited(t) {
  const server = await serve(t);
  const answers = await Promise.all(
    Array.from({ length: 400 }, async () => (await fetch(`${server.url}/api/matches`)).json()),
  );
  assert.ok(answers.every((answer) => answer.matches));
}

/** Counts the one that asks, which is not kept open. */
async function connectionsTo(server) {
  const head = `GET /metrics HTTP/1.1\r\nHost: ${server.address}\r\nConnection: close\r\n\r\n`;
  const socket = await rawConnection(server, head);
  await socket.ended;
  return Number(socket.received.match(/^reprise_http_connections (\d+)/m)[1]);
}

async function slowPeersAreShed(t) {
  const server = await serve(t);
  const { bytes } = await simulate("arena", "--players", 64, "--option", "seconds=60");
  const { id } = (await upload(server, bytes)).body;
  const frozen = await watch(server, id);
  frozen.socket.pause();
  const request = `GET /matches/${id}.rpl HTTP/1.1\r\nHost: x\r\n\r\n`;
  const stalled = (await rawConnection(server, request)).pause();
  const silent = await rawConnection(server);
  const trickling = [
    await rawConnection(server, "GET / HTTP/1.1\r\nX-Slow: "),
    await rawConnection(
      server,
      "POST /api/matches HTTP/1.1\r\nHost: x\r\nContent-Length: 9999\r\n\r\n",
    ),
  ];
  const timer = setInterval(() => trickling.map((socket) => socket.write("x")), 500);
  t.after(() => clearInterval(timer));
  await until("all to be cut", () => [silent, ...trickling].every((socket) => socket.destroyed));
  await until("the reader to be shed", () => metric(server, "web_spectators_shed_total"));
  await until("the download to be shed", async () => (await connectionsTo(server)) === 1);
  await stalled.resume().ended;
  assert.ok(stalled.received.length < bytes.length);
  frozen.socket.destroy();
}

async function frozenSpectatorsHoldUpNobody(t) {
  // The sanitizer would otherwise count what has been freed as memory in use.
  const env = { ASAN_OPTIONS: "quarantine_size_mb=1" };
  const server = await serve(t, { args: ["--max-per-address", 0], env });
  const { pid } = server.child;
  const bots = play(t, server, "arena --players 2 --option seconds=3600");
  const id = await bots.match();
  await matchWhen(server, id, () => true);
  const [memory, descriptors] = [residentKiB(pid), descriptorsOf(pid)];
  const crowd = [];
  while (crowd.length < 1000) {
    crowd.push(...(await Promise.all(Array.from({ length: 50 }, () => watch(server, id)))));
  }
  for (const { socket } of crowd.slice(0, 250)) socket.pause();
  for (const { socket } of crowd.slice(250, 500)) socket.resetAndDestroy();
  const { ticks } = await matchWhen(server, id, (match) => match.spectators === 750);
  await matchWhen(server, id, (match) => match.ticks > ticks + 120);
  assert.ok(residentKiB(pid) - memory < 32 * 1024);

  await bots.stop();
  await Promise.all(crowd.slice(500).map((watcher) => watcher.ended));
  const bytes = await download(server, id);
  for (const watcher of crowd.slice(500)) assert.deepEqual(watcher.bytes(), bytes);
  for (const { socket } of crowd) socket.destroy();
  await until("the sockets to close", () => descriptorsOf(pid) < descriptors + 10);
}

test("limits", { concurrency: true }, (t) =>
  Promise.all([
    t.test("an address has only so many connections", connectionsAreLimited),
    t.test("so has the server, by how many files it may open", theServerHasLimitsToo),
    t.test("an address has a rate, whatever it claims to forward", forwardedAddressesAreIgnored),
    t.test(
      "behind a trusted proxy, limits follow the last forwarded address",
      forwardedAddressesAreFollowed,
    ),
    t.test("hundreds of requests at once are within the defaults", ordinaryUseIsNotLimited),
    t.test("peers that are silent, trickle or stop reading are shed", slowPeersAreShed),
    t.test(
      "freezing or dropping half of 1,000 spectators holds up nobody",
      frozenSpectatorsHoldUpNobody,
    ),
  ]),
);
