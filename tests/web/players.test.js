// Players on the pages: their own results, their true places, and the names that they have now.
import assert from "node:assert/strict";
import { test } from "node:test";
import { recordLeavers } from "../commands/leavers.js";
import { admin, saved } from "../server/fixtures.js";
import { startBots } from "../support/bots.js";
import { untilEnd, untilShown } from "../support/browser.js";
import { succeed, until } from "../support/programs.js";
import { eventually, inspect, oldBuild, runner, serve, startBrowser } from "./fixtures.js";

const CROWD = 56;

const leavers = await recordLeavers().then(async (path) => ({ path, ...(await inspect(path)) }));
const server = await serve([leavers]);
const browser = await startBrowser();

/** Has people play Runner to its end. Each runs from their tick on, so the earliest wins. */
async function race(words, ...starts) {
  const scripts = starts.map((tick) => `--inputs ${saved(`${tick} run\n`)}`);
  const all = ["runner", ...runner(1), words, ...scripts].join(" ");
  await startBots(server.address, all, { program: "reprise-people", home: server.home }).summary();
}

const boardUrl = `${server.url}/leaderboards?game=runner&mode=sprint`;
const texts = (page, selector) => page.locator(selector).allTextContents();
const rowsOf = (page) =>
  page.$$eval(".board tbody tr", (rows) =>
    rows.map(({ cells }) => `${cells[0].textContent} ${cells[1].textContent}`),
  );

await Promise.all([
  race(`--matches ${CROWD / 4} --players 4`, 30, 35, 40, 45),
  race("--names fast,slow", 20, 110),
]);

await test("a board pages to its end, with each player once and at the API's place", async (t) => {
  const { entries } = await server.json("/api/leaderboard?game=runner&limit=200");
  assert.equal(entries.length, CROWD + 2);
  const page = await browser.visit(t, `${server.url}/leaderboards?game=runner`);
  await page.getByRole("link", { name: "The whole board" }).click();
  await page.getByRole("link", { name: "Next" }).waitFor();
  const first = await rowsOf(page);
  await page.getByRole("link", { name: "Next" }).click();
  await page.getByRole("link", { name: "Top of the board" }).waitFor();
  assert.deepEqual(
    [...first, ...(await rowsOf(page))],
    entries.map(({ place, name }) => `${place} ${name}`),
  );
  assert.equal(await page.getByRole("link", { name: "Next" }).count(), 0);
});

await test("a board opens around a name, or says that it has no place", async (t) => {
  const page = await browser.visit(t, boardUrl);
  const find = async (name) => {
    await page.getByRole("searchbox").fill(name);
    await page.keyboard.press("Enter");
    await page.waitForURL((url) => url.searchParams.get("around") === name);
  };
  await find("SLOW");
  await eventually(
    () => texts(page, "tr[aria-current] :is(.place, .name)"),
    [`${CROWD + 2}`, "slow"],
  );
  await find("<b>nobody");
  await page.getByText("<b>nobody has no place on this board.").waitFor();
});

await test("a player's page has their own results, and open pages agree when they are overtaken", async (t) => {
  const [match] = (await server.json("/api/matches?player=slow")).matches;
  const { score } = match.players.find(({ name }) => name === "slow");
  assert(score < match.score);
  const own = await browser.visit(t, `${server.url}/players/SLOW`);
  await eventually(() => texts(own, "#rows :is(.standing, .score)"), ["2 of 2", `Best ${score}`]);
  assert.deepEqual(await texts(own, "#heading, #record"), ["slow", "1 match · 0 wins"]);

  const board = await browser.visit(t, `${boardUrl}&around=slow`);
  const places = async () => [
    (await texts(own, "#rankings a"))[0],
    ...(await texts(board, "tr[aria-current] .place")),
  ];
  await eventually(places, [`#${CROWD + 2} in Runner Sprint`, `${CROWD + 2}`]);
  await race("--names rival", 60);
  await eventually(places, [`#${CROWD + 3} in Runner Sprint`, `${CROWD + 3}`]);
});

/** A page that plays matches on `build`, if that is given, and notes each text that it paints. */
async function visitPainting(t, path, build) {
  const page = await browser.visit(t);
  const contentType = "application/wasm";
  if (build)
    await page.route("**/builds/*", (route) => route.fulfill({ path: build, contentType }));
  await page.addInitScript(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    globalThis.painted = new Set();
    CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
      globalThis.painted.add(text);
      fillText.call(this, text, ...rest);
    };
  });
  await page.goto(server.url + path);
  return Object.assign(page, { painted: () => page.evaluate("[...painted].join()") });
}

const builds = { "today's build": undefined, "a build made by 1.0": await oldBuild() };

for (const [which, build] of Object.entries(builds)) {
  await test(`with ${which}, a match with a leaver and a newcomer plays true and ends fairly`, async (t) => {
    const page = await visitPainting(t, `/matches/${leavers.id}`, build);
    await untilShown(page, ({ tick }) => tick > 0);
    await page.keyboard.press("End");
    assert.equal((await untilEnd(page)).hash, leavers.state_hash);
    const shown = () => texts(page, "#standings :is(.place, .name, small)");
    await eventually(shown, ["3", "ada", "left", "1", "bo", "", "1", "di", ""]);
    assert.deepEqual(await texts(page, "#warning"), [""]);
  });
}

await test("the table marks a player who left, and lists them last", async (t) => {
  const page = await browser.visit(t, `${server.url}/players/ada`);
  const shown = () => texts(page, "#rows :is(.players, .standing)");
  await eventually(shown, ["bo, di, ada (left)", "3 of 3 (left)"]);
});

await test("a renamed player's old name shows nowhere, not even in the picture", async (t) => {
  const bots = startBots(server.address, "caverns --names Rudeword,pal");
  t.after(() => bots.stop());
  const id = await bots.match();
  const paints = (page, name) => until(name, async () => (await page.painted()).includes(name));
  const open = await visitPainting(t, `/matches/${id}`);
  await paints(open, "Rudeword");
  const reloaded = open.waitForEvent("load");
  await succeed(admin(server.home, "rename", "Rudeword", "Polite"));
  await reloaded;
  await paints(open, "Polite");

  const assertHidden = async (path, build) => {
    const page = await visitPainting(t, path, build);
    await paints(page, "Polite");
    await page.getByText("Polite").first().waitFor();
    assert.doesNotMatch((await page.painted()) + (await page.content()), /Rudeword/i);
    return page;
  };
  await (await assertHidden("/live")).close();
  await bots.stop();
  await until("its end", async () => (await server.json(`/api/matches/${id}`)).status !== "live");
  const { state_hash } = await server.json(`/api/matches/${id}`);
  for (const build of Object.values(builds)) {
    const page = await assertHidden(`/matches/${id}`, build);
    await page.keyboard.press("End");
    assert.equal((await untilEnd(page)).hash, state_hash);
    assert.deepEqual(await texts(page, "#warning"), [""]);
  }
});

await browser.close();
await server.stop();
