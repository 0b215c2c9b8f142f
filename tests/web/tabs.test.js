// A seat outlasts what happens to a browser's tab: reloading, doubling and upgrades.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openTab, untilShown } from "../support/browser.js";
import { until } from "../support/programs.js";
import { eventually, serve, startBrowser } from "./fixtures.js";
import { begin, joinAs, playing, press, roomLink, seated, seatNames, untilGain } from "./rooms.js";

let server = await serve([]);
const browser = await startBrowser();

async function makeRoom(t, name) {
  const page = await browser.visit(t, `${server.url}/rooms/new?game=runner&options=3600`);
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
