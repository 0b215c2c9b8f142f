// Watching a match while it is played.
import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { sqlite } from "../server/fixtures.js";
import { shown, untilEnd, untilShown } from "../support/browser.js";
import { reprise, succeed, until } from "../support/programs.js";
import {
  corner,
  eventually,
  playOnline,
  runner,
  serve,
  simulate,
  startBrowser,
} from "./fixtures.js";

const MINUTE = 3600;
const server = await serve([]);
const browser = await startBrowser();

const isLive = (page) => () => page.locator("#go-live").getAttribute("aria-pressed");

/** Starts a match that goes on until its bots are stopped. */
async function endless(t, ...args) {
  const bots = await playOnline(server, ["--option", "seconds=3600", "--players", 2, ...args]);
  t.after(() => bots.stop());
  return bots;
}

/** Ends the match, and checks that the page becomes its replay, with every byte in place. */
async function finish(page, bots, host = server) {
  await bots.stop();
  const { hash, tick } = await untilEnd(page);
  const match = await host.json(`/api/matches/${bots.id}`);
  assert.deepEqual([tick, hash], [match.ticks, match.state_hash]);
  assert.equal(await page.locator("#warning").textContent(), "");
  await page.getByRole("button", { name: "Watch again" }).waitFor();
  assert(await page.locator("#go-live").isHidden());
}

/** A way to the server that can be cut. */
async function startRelay(t) {
  const sockets = new Set();
  const relay = createServer((near) => {
    if (relay.cut) return near.destroy();
    const far = connect(server.port, "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on("error", () => to.destroy()).pipe(to);
    }
  });
  relay.setCut = (cut) => {
    relay.cut = cut;
    for (const socket of sockets) socket.destroy();
  };
  await once(relay.listen(0, "127.0.0.1"), "listening");
  t.after(() => relay.close().setCut(true));
  return Object.assign(relay, { url: `http://127.0.0.1:${relay.address().port}` });
}

/** A tab that can be hidden behind another, which Playwright's own pages cannot. */
async function openTab(t, url) {
  const session = await browser.newBrowserCDPSession();
  const { targetId } = await session.send("Target.createTarget", { url });
  const { sessionId } = await session.send("Target.attachToTarget", { targetId });
  t.after(() => session.send("Target.closeTarget", { targetId }));
  return {
    show: () => session.send("Target.activateTarget", { targetId }),
    async evaluate(expression) {
      const params = { expression, returnByValue: true, awaitPromise: true };
      const message = JSON.stringify({ id: 1, method: "Runtime.evaluate", params });
      const reply = once(session, "Target.receivedMessageFromTarget");
      await session.send("Target.sendMessageToTarget", { sessionId, message });
      return JSON.parse((await reply)[0].message).result?.result.value;
    },
  };
}

await test("a live match rewinds to its start, returns, and becomes the replay", async (t) => {
  const bots = await endless(t);
  const page = await browser.visit(t, `${server.url}/matches/${bots.id}`);
  await untilShown(page, ({ tick, status }) => tick > 90 && status === "live");
  await page.keyboard.press("k");
  await page.keyboard.press("Home");
  const { length } = await untilShown(page, ({ tick }) => tick === 0);
  assert.equal((await untilShown(page, (now) => now.length > length + 30)).tick, 0);
  assert.equal(await isLive(page)(), "false");
  await page.getByRole("button", { name: "Live" }).click();
  await untilShown(page, ({ tick }) => tick > length);
  assert.equal(await isLive(page)(), "true");
  await finish(page, bots);
});

await test("arriving at minute 10, going to minute 2 and returning ends on the server's hash", async (t) => {
  // So as not to wait ten minutes, the match is moved on while its server is down.
  const first = await serve([]);
  const bots = await playOnline(first, ["--option", "seconds=3600", "--players", 1]);
  await until("some play", async () => (await first.json(`/api/matches/${bots.id}`)).ticks > 30);
  await first.stop();
  await sqlite(join(first.home, "reprise/server.db"), `UPDATE live SET tick = ${10 * MINUTE}`);
  const host = await serve([], { home: first.home, port: first.port });
  t.after(() => host.stop());

  const page = await browser.visit(t, `${host.url}/matches/${bots.id}`);
  assert((await shown(page)).tick > 9.9 * MINUTE);
  await page.keyboard.press("k");
  await page.getByLabel("Position").fill(String(2 * MINUTE));
  const then = await untilShown(page, ({ tick }) => tick === 2 * MINUTE);
  await untilShown(page, ({ length }) => length > then.length + 30);
  await page.keyboard.press("l");
  await untilShown(page, ({ tick }) => tick > then.length);
  await finish(page, bots, host);

  const [replay, script] = ["match.rpl", "inputs.txt"].map((name) => join(host.home, name));
  const download = await fetch(`${host.url}/matches/${bots.id}.rpl`);
  writeFileSync(replay, Buffer.from(await download.arrayBuffer()));
  writeFileSync(script, await succeed(reprise(["inputs", replay, "--seat", 1, ...runner(1)])));
  const again = ["runner", "--option", "seconds=3600", "--inputs", script, "--ticks", 2 * MINUTE];
  assert.equal(then.hash, (await simulate(again)).state_hash);
});

await test("a stream that is cut resumes with no gap and no repeat", async (t) => {
  const [bots, relay] = [await endless(t), await startRelay(t)];
  const page = await browser.visit(t, `${relay.url}/matches/${bots.id}`);
  for (let cuts = 0, reached = 0; cuts < 2; cuts++) {
    await untilShown(page, ({ tick }) => tick > reached + 30);
    relay.setCut(true);
    await page.getByText("Reconnecting…").waitFor();
    reached = (await shown(page)).length + 30;
    await until(
      "the match to go on",
      async () => (await server.json(`/api/matches/${bots.id}`)).ticks > reached,
    );
    relay.setCut(false);
    await page.getByText("Reconnecting…").waitFor({ state: "hidden" });
  }
  await finish(page, bots);
});

await test("a match that is shown with a delay can be opened before any of it is out", async (t) => {
  const bots = await endless(t, "--delay", 3);
  const page = await browser.visit(t, `${server.url}/matches/${bots.id}`);
  await untilShown(page, ({ tick, status }) => tick > 0 && status === "live");
  await page.locator("#tags").getByText("3 s behind").waitFor();
  await finish(page, bots);
});

await test("a viewer stays with a match through a crash of the server", async (t) => {
  const first = await serve([]);
  const bots = await playOnline(first, ["--option", "seconds=3600"]);
  const page = await browser.visit(t, `${first.url}/matches/${bots.id}`);
  await untilShown(page, ({ tick }) => tick > 30);
  await first.stop("SIGKILL");
  await page.getByText("Reconnecting…").waitFor();
  const { length } = await shown(page);
  const second = await serve([], { home: first.home, port: first.port });
  t.after(() => second.stop());
  await untilShown(page, ({ tick }) => tick > length + 30);
  await finish(page, bots, second);
});

await test("a viewer is told when a live match is gone from the server", async (t) => {
  const first = await serve([]);
  const bots = await playOnline(first, ["--option", "seconds=3600"]);
  const page = await browser.visit(t, `${first.url}/matches/${bots.id}`);
  await untilShown(page, ({ tick }) => tick > 30);
  await first.stop("SIGKILL");
  await bots.stop("SIGKILL");
  const empty = await serve([], { port: first.port });
  t.after(() => empty.stop());
  await page.getByText("This match has been removed.").waitFor();
  await page.getByRole("button", { name: "Watch again" }).waitFor();
});

await test("a tab that is hidden for a while comes back live", async (t) => {
  const bots = await endless(t);
  const tab = await openTab(t, `${server.url}/matches/${bots.id}`);
  const stage = () => tab.evaluate(`({ ...document.getElementById("stage")?.dataset })`);
  await until("a frame", async () => (await stage())?.tick > 0);
  await openTab(t, "about:blank");
  await until("the tab to be hidden", () => tab.evaluate("document.hidden"));
  const { ticks: hiddenAt } = await server.json(`/api/matches/${bots.id}`);
  // Waiting in the tab itself allows for the low priority that it now has.
  await tab.evaluate(`new Promise((resolve) => {
    const socket = new WebSocket("ws://${server.address}/api/matches/${bots.id}/live");
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) => {
      if (new DataView(data).getUint32(0, true) > ${hiddenAt + 180}) resolve();
    };
  })`);
  assert((await stage()).tick < hiddenAt + 90, "it still gets frames");

  await tab.evaluate(`window.back = new Promise((resolve) => {
    const stage = document.getElementById("stage");
    new MutationObserver(() => resolve({ ...stage.dataset })).observe(stage, {
      attributeFilter: ["data-tick"],
    });
  }), true`);
  await tab.show();
  const { tick, length } = await tab.evaluate("back");
  assert(length > hiddenAt + 90 && length - tick < 60, `${tick} of ${length}, from ${hiddenAt}`);
});

await test("the live page has moving previews and counts viewers, until the match ends", async (t) => {
  const page = await browser.visit(t, `${server.url}/live`);
  await page.getByText("Nobody is playing right now").waitFor();
  const table = await browser.visit(t, `${server.url}/?q=ada`);
  await table.getByText("No matches found").waitFor();
  const bots = await endless(t, "--names", "ada,bob");
  const card = page.getByRole("link", { name: /Runner Sprint/ });
  const picture = () => card.locator("canvas").evaluate((canvas) => canvas.toDataURL());
  await card.locator(".stage[data-tick]").waitFor();
  assert.deepEqual(await corner(card.locator("canvas")), [100, 0, 0]);
  const first = await picture();
  await until("the preview to move", async () => (await picture()) !== first);

  await eventually(() => table.locator("#rows .status").textContent(), "Live");
  await browser.visit(t, `${server.url}/matches/${bots.id}`);
  await eventually(() => card.locator(".viewers").textContent(), "1 watching");
  await bots.stop();
  await page.getByText("Nobody is playing right now").waitFor();
  assert.equal(await card.count(), 0);
  await eventually(() => table.locator("#rows .status").textContent(), "Abandoned");
});

await browser.close();
await server.stop();
