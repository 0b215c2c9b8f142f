// What the server's tests share: the tally game's builds, replays of it, and raw connections.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { readMetrics } from "../bench/measure.js";
import { startBots } from "../support/bots.js";
import {
  build,
  launch,
  listening,
  output,
  scratch,
  start,
  startServer,
  succeed,
  testGames,
  until,
} from "../support/programs.js";

export const tally = (name = "first") => ["--games", join(build, "tests/tally", name)];
export const descriptorsOf = (pid) => readdirSync(`/proc/${pid}/fd`).length;
export const databaseOf = (home) => join(home, "reprise/server.db");

/** Starts a server with a build of tally, for as long as test `t` lasts. It must then exit cleanly. */
export async function serve(t, { args = [], games = tally(), ...options } = {}) {
  const server = await startServer({ ...options, args: [...games, ...args] });
  t.after(async () => {
    if (server.status === undefined) assert.equal((await server.stop()).status, 0, server.stderr);
  });
  return server;
}

/** Starts a server through a command that sets the scene, and then runs its arguments. */
export function serveUnder(t, [command, ...words], folder, ...args) {
  const server = launch(command, [
    ...[...words, join(build, "bin/reprise-server"), "--db", join(folder, "server.db")],
    ...["--port", 0, "--games", testGames, ...tally(), ...args],
  ]);
  t.after(() => server.stop());
  return listening(server);
}

/** Runs one of the server's commands on the database in `home`. */
export function admin(home, ...args) {
  return start("reprise-server", [...args, ...(args.includes("--games") ? [] : tally())], { home })
    .exited;
}

export async function sqlite(path, sql) {
  return (await succeed(launch("sqlite3", ["-cmd", ".timeout 9000", path, sql]).exited)).trim();
}

/** Simulates a match, and gives its file's path and bytes. */
export async function simulate(game, ...args) {
  const path = join(scratch(), "match.rpl");
  await output("simulate", game, ...args, ...tally(), "-o", path);
  return { path, bytes: readFileSync(path) };
}

export function saved(contents) {
  const path = join(scratch(), "file");
  writeFileSync(path, contents);
  return path;
}

/** A script that taps at each of these ticks. */
export const taps = (...ticks) => saved(ticks.map((tick) => `${tick} tap\n${tick + 2}\n`).join(""));

/** Has bots play until they are done or test `t` is. */
export function play(t, server, words, options) {
  // A script stands in for a person, whose result counts.
  const program = words.includes("--inputs") ? "reprise-people" : "reprise";
  const bots = startBots(server.address, `${words} ${tally().join(" ")}`, { program, ...options });
  t.after(() => bots.stop("SIGKILL"));
  return bots;
}

/** Has two people play on devices that are kept in the folder `devices`. The first named wins. */
export function duel(t, server, devices, words) {
  const scripts = `--inputs ${taps(40, 50)} --inputs ${taps(40)}`;
  return play(t, server, `tally --players 2 ${scripts} ${words}`, { env: { DEVICES: devices } });
}

/** Waits until a match's object passes `check`, and gives the object. */
export function matchWhen(server, id, check) {
  return until(`match ${id} to pass ${check}`, async () => {
    const match = await server.json(`/api/matches/${id}`);
    return match.id && check(match) && match;
  });
}

export async function download(server, id) {
  const response = await fetch(`${server.url}/matches/${id}.rpl`);
  assert.equal(response.status, 200);
  return Buffer.from(await response.arrayBuffer());
}

export async function assertVerifies(bytes) {
  await output("verify", saved(bytes), ...tally());
}

export const metric = async (server, name) => (await readMetrics(server))[name];

/** A TCP connection that has sent `text`. `received` grows, and `ended` resolves when it closes. */
export async function rawConnection(server, text = "") {
  const socket = connect(server.port, "127.0.0.1");
  socket.received = "";
  socket.ended = new Promise((resolve) => socket.on("close", resolve));
  socket.on("error", () => {});
  socket.setEncoding("latin1").on("data", (more) => {
    socket.received += more;
  });
  await once(socket, "connect");
  socket.write(text, "latin1");
  return socket;
}

export async function upload(server, body) {
  const response = await fetch(`${server.url}/api/matches`, {
    method: "POST",
    body,
    duplex: "half",
  });
  return { status: response.status, body: await response.json() };
}

function takeFrames(watcher) {
  while (watcher.unread.length >= 2) {
    const [first, short] = watcher.unread;
    const head = short === 127 ? 10 : short === 126 ? 4 : 2;
    if (watcher.unread.length < head) return;
    const size =
      head === 2 ? short : watcher.unread.readUIntBE(head === 4 ? 2 : 4, head === 4 ? 2 : 6);
    if (watcher.unread.length < head + size) return;
    const payload = watcher.unread.subarray(head, head + size);
    watcher.unread = watcher.unread.subarray(head + size);
    const opcode = first & 15;
    if (opcode === 8) watcher.code = size ? payload.readUInt16BE() : "none";
    if (opcode === 10) watcher.pong = payload.toString();
    if (opcode === 2) watcher.ticks.push(payload.readUInt32LE());
    if (opcode <= 2) watcher.parts.push(payload.subarray(opcode === 2 ? 4 : 0));
    if (opcode === 8) watcher.socket.end();
  }
}

/** Opens a match's WebSocket. Gives the response instead if that is refused. */
export function watch(server, id, query = "", options = {}) {
  return openWebSocket(`${server.url}/api/matches/${id}/live${query}`, options);
}

export function openWebSocket(url, { send = request, ...options } = {}) {
  const headers = {
    Connection: "Upgrade",
    Upgrade: "websocket",
    "Sec-WebSocket-Version": 13,
    "Sec-WebSocket-Key": randomBytes(16).toString("base64"),
    ...options.headers,
  };
  return new Promise((resolve, reject) => {
    send(url, { agent: false, ...options, headers })
      .on("error", reject)
      .on("response", (response) => resolve(response.resume()))
      .on("upgrade", (response, socket, unread) => {
        const watcher = { socket, unread, headers: response.headers, ticks: [], parts: [] };
        watcher.bytes = () => Buffer.concat(watcher.parts);
        watcher.ended = new Promise((done) => socket.on("close", done));
        watcher.send = (opcode, payload) =>
          socket.write(Buffer.from([128 | opcode, 128 | payload.length, 0, 0, 0, 0, ...payload]));
        socket.on("error", () => {});
        socket.on("data", (more) => {
          watcher.unread = Buffer.concat([watcher.unread, more]);
          takeFrames(watcher);
        });
        takeFrames(watcher);
        resolve(watcher);
      })
      .end();
  });
}
