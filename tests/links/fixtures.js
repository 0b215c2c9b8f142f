// What the tests of browsers' links share: a bare WebSocket, and bots that play over one.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { request } from "node:http";
import { startBots } from "../support/bots.js";
import { until } from "../support/programs.js";

export const [CONTINUATION, TEXT, BINARY, CLOSE, PING, PONG] = [0, 1, 2, 8, 9, 10];

/** As `startBots`, but each is connected as a page of the site at `address` would be. */
export function startWebBots(t, address, words, options) {
  const bots = startBots(address, words, { ...options, program: "reprise-over-websocket" });
  t.after(() => bots.stop("SIGKILL"));
  return bots;
}

/** Waits for the bots, who must have seen each of their matches end as `server` did. */
export async function assertInStep(server, bots, matchCount = 1) {
  const { finished, desyncs, reconnects } = await bots.summary();
  assert.deepEqual([finished.length, desyncs, reconnects], [matchCount, 0, 0]);
  for (const { id, state_hashes } of finished) {
    const match = await until("the match to be saved", async () => {
      const saved = await server.json(`/api/matches/${id}`);
      return saved.status === "finished" && saved;
    });
    assert.deepEqual([...new Set(state_hashes)], [match.state_hash]);
  }
  return finished.map(({ id }) => id);
}

export function frame(opcode, payload, last = true) {
  const { length } = Buffer.from(payload);
  const size = length < 126 ? [128 | length] : [128 | 126, length >> 8, length & 255];
  const head = Buffer.from([(last ? 128 : 0) | opcode, ...size, 0, 0, 0, 0]);
  return Buffer.concat([head, Buffer.from(payload)]);
}

function takeFrames(link, more) {
  link.unread = Buffer.concat([link.unread, more]);
  while (link.unread.length >= 2) {
    const head = link.unread[1] === 126 ? 4 : 2;
    if (link.unread.length < head) return;
    const end = head + (head === 4 ? link.unread.readUInt16BE(2) : link.unread[1]);
    if (link.unread.length < end) return;
    const [opcode, payload] = [link.unread[0] & 15, link.unread.subarray(head, end)];
    link.unread = link.unread.subarray(end);
    link.frames.push({ opcode, payload });
  }
}

/**
 * Asks for a player's WebSocket, and gives its `status`. If that is 101, `next(opcode)` waits for a
 * frame's payload and `closeCode()` for the server to close. If not, `error` says why.
 */
export function openLink(url, query = "", { send = request, ...options } = {}) {
  const headers = {
    Connection: "Upgrade",
    Upgrade: "websocket",
    "Sec-WebSocket-Version": 13,
    "Sec-WebSocket-Key": randomBytes(16).toString("base64"),
    ...options.headers,
  };
  return new Promise((resolve, reject) => {
    send(`${url}/api/play${query}`, { agent: false, ...options, headers })
      .on("error", reject)
      .on("response", async (response) => {
        const { error } = JSON.parse(Buffer.concat(await response.toArray()));
        resolve({ status: response.statusCode, error });
      })
      .on("upgrade", (_, socket, early) => {
        const link = { status: 101, socket, unread: Buffer.alloc(0), frames: [] };
        link.send = (...parts) => socket.write(frame(...parts));
        link.next = async (wanted) => {
          const find = () => link.frames.findIndex(({ opcode }) => opcode === wanted) + 1;
          return link.frames.splice((await until(`frame ${wanted}`, find)) - 1, 1)[0].payload;
        };
        link.closeCode = async () => (await link.next(CLOSE)).readUInt16BE();
        socket.on("error", () => {}).on("data", (more) => takeFrames(link, more));
        socket.unref();
        takeFrames(link, early);
        resolve(link);
      })
      .end();
  });
}

/** Whether a host has taken the link, and so answers a ping, or has closed it. */
export async function isServed(link) {
  link.send(PING, "there?");
  const { opcode } = await until("an answer", () => link.frames.shift());
  return opcode === PONG;
}
