// What happens in a tab that is really hidden, or comes back from the back-forward cache.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { openPage, shown, untilShown } from "../support/browser.js";
import { until } from "../support/programs.js";
import { playOnline, serve } from "./fixtures.js";
import { launchRealBrowser } from "./real-tabs.js";
import { joinAs, playing, press } from "./rooms.js";

/** Longer than the server bears any silence. */
const HIDDEN_SECONDS = 12;
const TICK = `Number(document.getElementById("stage").dataset.tick)`;
const SCORE = `Number(document.querySelector("#standings .score").textContent)`;
const OVERLAY = `document.getElementById("overlay").textContent`;

const server = await serve([]);
const browser = await launchRealBrowser();
const elsewhere = `${server.url}/leaderboards`;

const untilLater = async (tab, ticks) => tab.until(`${TICK} > ${(await tab.until(TICK)) + ticks}`);

/** Holds the key down, and leaves it so. */
async function runOn(tab) {
  await untilLater(tab, 1);
  const before = await tab.read(SCORE);
  await tab.key("keyDown", "ArrowRight");
  await tab.until(`${SCORE} > ${before + 5}`);
}

async function assertStands(tab) {
  await untilLater(tab, 30);
  const before = await tab.read(SCORE);
  await untilLater(tab, 30);
  assert.equal(await tab.read(SCORE), before);
}

async function makeRoom(t, name) {
  const tab = await browser.openRealTab(t, `${server.url}/matches`);
  await tab.until(`location.pathname === "/matches" && (localStorage["reprise:name"] = "${name}")`);
  await tab.read(`location.assign("/rooms/new?game=runner&options=3600")`);
  return tab;
}

/** A real tab in the first seat, and an ordinary page in the second. */
async function startMatch(t, name, otherName) {
  const tab = await makeRoom(t, name);
  const other = await openPage(
    browser,
    await tab.until(`document.getElementById("room-link").value`),
  );
  t.after(() => other.close());
  await joinAs(other, otherName);
  await press(other, "Ready");
  await tab.click("#ready");
  await playing(other);
  return [tab, other];
}

await test("a hidden player is away, holds nobody up, and returns to their seat with no key down", async (t) => {
  const [tab, other] = await startMatch(t, "Hider", "Stayer");
  const hider = other.locator("#standings li", { hasText: "Hider" });
  await runOn(tab);
  await tab.setHidden(true);
  await hider.and(other.locator(".away")).waitFor();
  const { tick } = await shown(other);
  const later = await untilShown(other, (now) => now.tick > tick + 60 * HIDDEN_SECONDS);
  assert((await tab.read(TICK)) < tick + 120, "it drew while hidden");
  assert.match(await hider.getAttribute("class"), /away/);

  await tab.setHidden(false);
  await hider.and(other.locator(":not(.away)")).waitFor();
  await tab.until(`${TICK} > ${later.tick}`);
  await assertStands(tab);
  await runOn(tab);
});

await test("one who hides the tab while they wait in a room stays in it", async (t) => {
  const tab = await makeRoom(t, "Waiter");
  const link = await tab.until(`document.getElementById("room-link").value`);
  await tab.setHidden(true);
  await sleep(1000 * HIDDEN_SECONDS);
  const other = await openPage(browser, link);
  t.after(() => other.close());
  await joinAs(other, "Latecomer");
  assert.doesNotMatch(
    await other.locator("#seats li", { hasText: "Waiter" }).textContent(),
    /away/,
  );
});

await test("Back returns from the cache to the same seat", async (t) => {
  const [tab] = await startMatch(t, "Restless", "Patient");
  const match = `document.getElementById("stage").dataset.match`;
  const id = await tab.until(match);
  await tab.leaveAndReturn(elsewhere);
  await tab.until(`performance.getEntriesByType("navigation")[0].type === "reload"`);
  assert.equal(await tab.until(match), id);
  await runOn(tab);
});

await test("an offline game pauses when it is hidden or left, and goes on with no key down", async (t) => {
  const tab = await browser.openRealTab(t, `${server.url}/play/runner`);
  await tab.until(`document.querySelector("#choices label:last-child input").value = "3600"`);
  await tab.click("#setup [type=submit]");
  const hide = () => tab.setHidden(true).then(() => tab.setHidden(false));
  for (const interrupt of [hide, () => tab.leaveAndReturn(elsewhere)]) {
    await runOn(tab);
    await interrupt();
    assert.match(await tab.read(OVERLAY), /Paused/);
    await tab.click("#overlay button");
    await assertStands(tab);
  }
});

await test("a spectator is back at the live moment after hiding, and after Back", async (t) => {
  const bots = await playOnline(server, ["--option", "seconds=3600"]);
  t.after(() => bots.stop());
  const ticks = async () => (await server.json(`/api/matches/${bots.id}`)).ticks;
  const tab = await browser.openRealTab(t, `${server.url}/matches/${bots.id}`);
  const hide = async () => {
    await tab.setHidden(true);
    const since = await ticks();
    await until("play to go on", async () => (await ticks()) > since + 180);
    await tab.setHidden(false);
  };
  for (const interrupt of [hide, () => tab.leaveAndReturn(elsewhere)]) {
    await untilLater(tab, 10);
    await interrupt();
    const returnedAt = await ticks();
    await until("the live moment", async () => {
      const [live, here] = [await ticks(), await tab.read(TICK)];
      return here > returnedAt + 60 && here > live - 90;
    });
  }
});

await browser.close();
await server.stop();
