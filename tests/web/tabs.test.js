// A seat outlasts what happens to a browser's tab: hiding, reloading, doubling and upgrades.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { openTab, shown, untilShown } from "../support/browser.js";
import { until } from "../support/programs.js";
import { eventually, serve, startBrowser } from "./fixtures.js";
import {
  begin,
  joinAs,
  ownScore,
  playing,
  press,
  roomLink,
  seated,
  seatNames,
  standsStill,
  untilGain,
} from "./rooms.js";

/** Longer than the server bears any silence. */
const HIDDEN_MS = 12_000;

let server = await serve([]);
const browser = await startBrowser();

/** Headless pages are always in sight, so `setHidden()` withholds frames and timers as a browser does. */
function letPageHide() {
  const withheld = [];
  let hidden = false;
  Object.defineProperty(document, "hidden", { get: () => hidden });
  for (const name of ["requestAnimationFrame", "setTimeout", "setInterval"]) {
    const schedule = window[name];
    const whenSeen = (task) => () => (hidden ? withheld.push(task) : task(performance.now()));
    window[name] = (task, delay) => schedule(whenSeen(task), delay);
  }
  window.setHidden = (value) => {
    hidden = value;
    document.dispatchEvent(new Event("visibilitychange"));
    for (const task of hidden ? [] : withheld.splice(0)) task(performance.now());
  };
}

async function makeRoom(t, name) {
  const page = await browser.visit(t);
  await page.addInitScript(letPageHide);
  await page.goto(`${server.url}/rooms/new?game=runner&options=3600`);
  await joinAs(page, name);
  return page;
}

async function startMatch(t, name) {
  const page = await makeRoom(t, name);
  await press(page, "Add a bot");
  return [page, await begin(page)];
}

async function assertPlaysOn(page, id, name) {
  assert.equal(await playing(page), id);
  assert.equal(await page.locator("#standings .followed .name").textContent(), name);
  await page.keyboard.down("ArrowRight");
  await untilGain(page);
  await page.keyboard.up("ArrowRight");
}

await test("a hidden tab keeps its seat, in a room and in a match, and holds nobody up", async (t) => {
  const waiter = await makeRoom(t, "Waiter");
  const hider = await makeRoom(t, "Hider");
  const other = await browser.visit(t, await roomLink(hider));
  await joinAs(other, "Other");
  const id = await begin(hider, other);
  await hider.keyboard.down("ArrowRight");
  await untilGain(hider);
  const link = await roomLink(waiter);

  for (const page of [waiter, hider]) await page.evaluate("setHidden(true)");
  const [before, scoreBefore] = [await shown(other), await ownScore(hider)];
  await sleep(HIDDEN_MS);
  const after = await shown(other);
  assert(after.tick - before.tick > (0.9 * 60 * HIDDEN_MS) / 1000);
  assert.equal((await shown(hider)).tick < before.tick + 60, true, "it drew while hidden");

  await hider.evaluate("setHidden(false)");
  assert((await shown(hider)).tick > after.tick - 60, "its first frame is behind");
  assert((await ownScore(hider)) < scoreBefore + 60, "its key stayed down");
  await standsStill(hider);
  await assertPlaysOn(hider, id, "Hider");

  await other.goto(link);
  await seated(other);
  assert.doesNotMatch(
    await other.locator("#seats li", { hasText: "Waiter" }).textContent(),
    /away/,
  );
});

await test("a reload, and Back and Forward, return to the same seat", async (t) => {
  const page = await makeRoom(t, "Restless");
  const link = await roomLink(page);
  await page.reload();
  await seated(page);
  assert.equal(await roomLink(page), link);
  await press(page, "Add a bot");
  const id = await begin(page);
  await page.reload();
  await assertPlaysOn(page, id, "Restless");
  await page.getByRole("link", { name: "Leaderboards" }).click();
  await page.waitForURL("**/leaderboards");
  await page.goBack();
  await assertPlaysOn(page, id, "Restless");
  await page.goBack();
  await page.goForward();
  await assertPlaysOn(page, id, "Restless");
});

await test("of two tabs on one room, one plays and the other says so", async (t) => {
  const [first, id] = await startMatch(t, "Twice");
  const saysSo = (page) => page.getByRole("heading", { name: "open in another tab" }).waitFor();
  const second = await openTab(first.context(), first.url());
  await saysSo(second);
  await assertPlaysOn(first, id, "Twice");
  await press(second, "Play here instead");
  await saysSo(first);
  await assertPlaysOn(second, id, "Twice");
  assert.deepEqual(second.problems, []);
});

await test("a page rejoins a restarted server, and first reloads if that has another release", async (t) => {
  const [kept, keptMatch] = await startMatch(t, "Kept");
  const [upgraded, upgradedMatch] = await startMatch(t, "Upgraded");
  const waiter = await makeRoom(t, "Patient");
  const link = await roomLink(waiter);
  await untilShown(upgraded, ({ tick }) => tick > 60);
  for (const page of [kept, upgraded, waiter]) await page.evaluate("window.isOld = true");
  for (const page of [upgraded, waiter]) {
    await page.route("**/online.wasm", async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, headers: { ...response.headers(), etag: '"next"' } });
    });
  }
  await server.stop();
  await kept.getByText("Reconnecting…").first().waitFor();
  server = await serve([], { home: server.home, port: server.port });

  for (const page of [upgraded, waiter]) {
    await until("a reload", () => page.evaluate("!window.isOld").catch(() => false));
  }
  await assertPlaysOn(upgraded, upgradedMatch, "Upgraded");
  await eventually(() => seatNames(waiter), ["Patient", "Free seat"]);
  assert.equal(await roomLink(waiter), link);
  await assertPlaysOn(kept, keptMatch, "Kept");
  assert(await kept.evaluate("window.isOld"));
});

await browser.close();
await server.stop();
