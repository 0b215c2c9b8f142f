// The offer, the answer and STUN, with no browser.
// Label: quick
import assert from "node:assert/strict";
import { createHmac, randomBytes } from "node:crypto";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import test from "node:test";
import { play, serve } from "../server/fixtures.js";
import { until } from "../support/programs.js";
import { assertInStep, isServed, openLink, TEXT } from "./fixtures.js";

const OFFER = [
  "v=0",
  "m=application 9 UDP/DTLS/SCTP webrtc-datachannel",
  "a=mid:0",
  `a=fingerprint:sha-256 ${Array(32).fill("AB").join(":")}`,
].join("\r\n");

async function negotiate(server, query, headers) {
  const link = await openLink(server.url, query, { headers });
  link.send(TEXT, OFFER);
  const answer = String(await link.next(TEXT));
  const [user, password] = ["ufrag", "pwd"].map((name) => answer.match(`ice-${name}:(\\w+)`)[1]);
  const candidates = [...answer.matchAll(/^a=candidate:.* (\S+) (\d+) typ host/gm)];
  return { link, user, password, places: candidates.map(([, host, port]) => `${host}:${port}`) };
}

function bindingRequest(user, password) {
  const name = Buffer.from(`${user}:abc`);
  const head = Buffer.from([0, 1, 0, 4 + name.length + 24, 0x21, 0x12, 0xa4, 0x42]);
  const signed = Buffer.concat([head, randomBytes(12), Buffer.from([0, 6, 0, name.length]), name]);
  const signature = createHmac("sha1", password).update(signed).digest();
  return Buffer.concat([signed, Buffer.from([0, 8, 0, 20]), signature]);
}

/** A UDP socket towards the server. `ask(request)` waits for the answer to a binding request. */
async function openSocket(t, server) {
  const socket = createSocket("udp4");
  t.after(() => socket.close());
  socket.connect(server.port, "127.0.0.1");
  await once(socket, "connect");
  socket.received = [];
  socket.on("message", (datagram) => socket.received.push(datagram));
  socket.ask = (request) =>
    until("an answer", () => {
      const answer = socket.received.find((each) => each.includes(request.subarray(8, 20)));
      if (!answer) socket.send(request);
      return answer;
    });
  return socket;
}

test("the answer names the host's port, at the address reached and the public one", async (t) => {
  const args = ["--workers", 2, "--trust-proxy", "127.0.0.1", "--public-url", "http://127.0.0.9"];
  const server = await serve(t, { args });
  const port = server.port + 1;
  const placesFor = async (Host) => (await negotiate(server, `?port=${port}`, { Host })).places;
  assert.deepEqual(await placesFor("127.0.0.5:80"), [`127.0.0.5:${port}`, `127.0.0.9:${port}`]);
  assert.deepEqual(await placesFor("localhost"), [`127.0.0.9:${port}`]);
});

test("a link may make one offer, which must be for a data channel", async (t) => {
  const server = await serve(t);
  const { link } = await negotiate(server);
  link.send(TEXT, OFFER);
  assert.equal(await link.closeCode(), 1008);
  for (const offer of ["", OFFER.replace("application", "audio"), OFFER.replace(":AB", "")]) {
    const other = await openLink(server.url);
    other.send(TEXT, offer);
    assert.equal(await other.closeCode(), 1008, offer);
  }
});

test("only a request that is signed for an open link is answered", async (t) => {
  const server = await serve(t);
  const [kept, closed] = [await negotiate(server), await negotiate(server)];
  closed.link.send(TEXT, "");
  await closed.link.closeCode();
  const socket = await openSocket(t, server);
  socket.send(bindingRequest(kept.user, closed.password));
  socket.send(bindingRequest(closed.user, closed.password));
  const request = bindingRequest(kept.user, kept.password);
  const answer = await socket.ask(request);
  assert.equal(answer.readUInt16BE(26) ^ 0x2112, socket.address().port);
  assert.ok(answer.length <= request.length);
  assert.ok(socket.received.every((each) => each.equals(answer)));
});

test("damaged DTLS harms neither its link nor ENet's players on the port", async (t) => {
  const server = await serve(t);
  const bots = play(t, server, "arena --players 2 --option seconds=2");
  await bots.match();
  const { link, user, password } = await negotiate(server);
  const socket = await openSocket(t, server);
  await socket.ask(bindingRequest(user, password));
  for (let i = 0; i < 200; i++) {
    const record = Buffer.alloc(13 + i * 7, i);
    record.set([20 + (i % 4), 0xfe, 0xfd, 0, 0, 0, 0, 0, 0, 0, i]);
    record.writeUInt16BE(i * 7, 11);
    socket.send(record);
  }
  await socket.ask(bindingRequest(user, password));
  assert.ok(await isServed(link));
  await assertInStep(server, bots);
});
