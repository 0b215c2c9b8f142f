// Real pages play over WebRTC, and over the WebSocket when UDP is blocked.
import assert from "node:assert/strict";
import test from "node:test";
import { startCluster, startNode } from "../cluster/nodes.js";
import { download, matchWhen, saved, serve } from "../server/fixtures.js";
import { launchBrowser, openPage } from "../support/browser.js";
import { output, until } from "../support/programs.js";
import { openLink } from "./fixtures.js";
import { ADDRESS, dropPackets, enterNamespace } from "./namespace.js";
import { networkFigure, seatTwo, startMatch, tap, untilCarriedBy } from "./players.js";

const options = { skip: !enterNamespace() && "this system allows no network namespaces" };

async function prepare(t) {
  const browser = await launchBrowser();
  t.after(() => browser.close());
  t.after(() => dropPackets());
  const server = await serve(t, { args: ["--bind", "0.0.0.0"] });
  server.url = `http://${ADDRESS}:${server.port}`;
  server.json = async (path) => (await fetch(server.url + path)).json();
  return { browser, server };
}

/** Waits for the first seat's presses to be in the replay, which must hold no more. */
async function assertRecorded(server, id, presses) {
  const { ticks } = await matchWhen(server, id, () => true);
  await matchWhen(server, id, (match) => match.ticks > ticks + 120);
  const script = await output("inputs", saved(await download(server, id)), "--seat", 1);
  assert.equal(script.match(/fire/g)?.length, presses, script);
}

async function assertUndisturbed(pages) {
  for (const page of pages) {
    assert.deepEqual(page.problems, []);
    assert.equal(await networkFigure(page, "Desyncs repaired"), "0");
    assert.equal(await networkFigure(page, "Reconnections"), "0");
  }
}

test("a match goes on with no press lost as UDP is blocked, either way", options, async (t) => {
  const { browser, server } = await prepare(t);
  const pages = await seatTwo(browser, server.url);
  const id = await startMatch(pages);
  const [up, down] = [`udp dport ${server.port}`, `udp sport ${server.port}`];
  let presses = 0;
  for (const blocked of [[up, down], [up], [down]]) {
    await untilCarriedBy(pages[0], "webrtc");
    const tapping = tap(pages[0], 12);
    setTimeout(() => dropPackets(...blocked), 300);
    await Promise.all([tapping, untilCarriedBy(pages[0], "websocket")]);
    presses += 12;
    dropPackets();
  }
  await untilCarriedBy(pages[0], "webrtc");
  await assertRecorded(server, id, presses);
  await assertUndisturbed(pages);
});

test("with UDP blocked from the start, it plays over the WebSocket", options, async (t) => {
  const { browser, server } = await prepare(t);
  dropPackets("meta l4proto udp");
  const pages = await seatTwo(browser, server.url);
  const id = await startMatch(pages);
  await tap(pages[0], 5);
  await assertRecorded(server, id, 5);
  assert.equal(await networkFigure(pages[0], "Link"), "WebSocket");
  await assertUndisturbed(pages);
});

test("the channel opens through loss, and then needs no WebSocket", options, async (t) => {
  const { browser, server } = await prepare(t);
  dropPackets("meta l4proto udp numgen inc mod 5 0");
  const pages = await seatTwo(browser, server.url);
  for (const page of pages) await untilCarriedBy(page, "webrtc");
  const id = await startMatch(pages);
  await pages[0].evaluate(() => {
    WebSocket.prototype.send = () => {};
  });
  dropPackets("meta l4proto udp numgen inc mod 50 0");
  await tap(pages[0], 20);
  await assertRecorded(server, id, 20);
  await assertUndisturbed(pages);
});

test("a web node's page has a channel straight to the host", options, async (t) => {
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const cluster = await startCluster(t, { web: "web" });
  const { web, nats } = cluster;
  cluster.host = await startNode(nats.url, "host", { args: ["--bind", ADDRESS, "--workers", 2] });
  await until("the host to be listed", async () => (await openLink(web.url)).status === 101);
  const pages = await seatTwo(browser, web.url);
  await startMatch(pages);
  for (const page of pages) await untilCarriedBy(page, "webrtc");
});

test("a peer whose certificate is not the offer's gets no channel", options, async (t) => {
  const { browser, server } = await prepare(t);
  const page = await openPage(browser, `${server.url}/play`, { webrtc: true });
  const outcome = await page.evaluate(async () => {
    const socket = new WebSocket(`ws://${location.host}/api/play`);
    await new Promise((resolve) => socket.addEventListener("open", resolve));
    const connection = new RTCPeerConnection();
    const channel = connection.createDataChannel("", { negotiated: true, id: 0 });
    await connection.setLocalDescription();
    const other = Array(32).fill("00").join(":");
    socket.send(connection.localDescription.sdp.replace(/(?<=sha-256 ).*/, other));
    socket.onmessage = ({ data }) => connection.setRemoteDescription({ type: "answer", sdp: data });
    return new Promise((resolve) => {
      channel.onopen = () => resolve("open");
      connection.onconnectionstatechange = () =>
        connection.connectionState === "failed" && resolve(connection.iceConnectionState);
    });
  });
  assert.equal(outcome, "connected", "the route is found, and then the handshake fails");
});
