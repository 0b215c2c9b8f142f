// The table of matches and the player pages.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { eventually, serve, simulate, startBrowser } from "./fixtures.js";

const cast = ["Zoë,ada", "ada", "100% O'Neil", "bob,ada", "a/b ?#"];
const runs = [];
for (const [i, names] of cast.entries()) {
  runs.push(await simulate(["runner", "--names", names, "--option", `seconds=${11 * (i + 1)}`]));
}
const duel = await simulate(["arena", "--names", "bob,eve", "--option", "seconds=1"]);
const server = await serve([...runs, duel]);
const browser = await startBrowser();

const ids = (replays) => replays.map(({ id }) => id);
const rows = (page) => () =>
  page.locator("#rows tr:visible").evaluateAll((all) => all.map(({ id }) => id));
const sortedRows = (page) => async () => (await rows(page)()).sort();

await test("a row shows the match, and one game's table has that game's columns", async (t) => {
  const page = await browser.visit(t, `${server.url}/?game=runner&sort=ticks`);
  await eventually(rows(page), ids(runs).reverse());
  const headings = await page.locator("th").allTextContents();
  assert.equal(headings.join(), "Game,Mode,Players,Score,Length,Date,Status,Laps,Replay");
  const cells = await page.locator(`[id="${runs[1].id}"] td`).allTextContents();
  cells.splice(5, 1);
  assert.deepEqual(cells, [
    "Runner",
    "Sprint",
    "ada",
    `${runs[1].score}`,
    "0:22",
    "Finished",
    "2",
    "",
  ]);
});

await test("sorting and filtering are in the address, and Back undoes each", async (t) => {
  const page = await browser.visit(t, server.url);
  const everything = ids([duel, ...runs]);
  await page.getByRole("link", { name: "Length" }).click();
  await eventually(rows(page), [...everything].reverse());
  await page.getByRole("link", { name: "Length" }).click();
  await eventually(rows(page), everything);
  await page.getByLabel("Game", { exact: true }).selectOption("arena");
  await eventually(rows(page), [duel.id]);
  assert.equal(new URL(page.url()).search, "?sort=ticks&order=asc&game=arena");

  await page.reload();
  await eventually(rows(page), [duel.id]);
  await page.goBack();
  await eventually(rows(page), everything);
  assert.equal(await page.getByLabel("Game", { exact: true }).inputValue(), "");
  await page.goBack();
  await eventually(rows(page), [...everything].reverse());
});

await test("search takes what people type", async (t) => {
  const page = await browser.visit(t, server.url);
  const search = page.getByRole("searchbox");
  for (const [typed, found] of [
    ["  ZOE ", runs[0]],
    ["0% o'n", runs[2]],
    ["/b ?#", runs[4]],
  ]) {
    await search.fill(typed);
    await eventually(rows(page), [found.id]);
  }
  await search.fill("nobody");
  await page.getByRole("link", { name: "Clear filters" }).click();
  await eventually(sortedRows(page), ids([duel, ...runs]).sort());
  assert.equal(await search.inputValue(), "");
  await page.locator("#rows tr:focus-within").waitFor();
});

await test("a row of many seats shows whom the search found, and whose page it is", async (t) => {
  const names = ["Ann", "Annette", "Bob", "Cy", "Di", "Łukasz Weiß", "Flo", "Gus"];
  const crowd = await simulate(["arena", "--names", names.join(), "--option", "seconds=1"]);
  const alone = await simulate(["runner", "--names", "Ann"]);
  const host = await serve([crowd, alone]);
  t.after(() => host.stop());
  const page = await browser.visit(t, `${host.url}/matches`);
  const found = () => page.locator("#rows mark").allTextContents();
  for (const [typed, name] of [
    ["lukasz weiss", names[5]],
    ...names.slice(1).map((each) => [each, each]),
  ]) {
    await page.getByRole("searchbox").fill(typed);
    await eventually(found, [name]);
  }

  await page.goto(`${host.url}/players/Gus?q=flo`);
  const listed = () => page.locator("#rows .players .name").allTextContents();
  await eventually(async () => (await listed()).slice(0, 2), ["Flo", "Gus"]);
  await page.goto(`${host.url}/players/Ann?q=ann`);
  await eventually(rows(page), [crowd.id]);
  assert.deepEqual(await found(), ["Annette"]);
});

await test("Enter searches and keeps the focus, and the arrow goes on to what was found", async (t) => {
  const page = await browser.visit(t, `${server.url}/matches`);
  await eventually(sortedRows(page), ids([duel, ...runs]).sort());
  await page.getByRole("searchbox").pressSequentially("bob\n");
  await eventually(sortedRows(page), ids([duel, runs[3]]).sort());
  for (let letters = 0; letters < 3; letters++) await page.keyboard.press("Backspace");
  await page.keyboard.type("zoe");
  await page.keyboard.press("ArrowDown");
  await eventually(() => page.locator("#rows tr:focus-within").getAttribute("id"), runs[0].id);
});

await test("the pager says where you are, and each click turns one page", async (t) => {
  const page = await browser.visit(t, `${server.url}/?game=runner&sort=ticks&order=asc&limit=2`);
  const isAt = async (position, replays) => {
    await page.getByText(position).waitFor();
    assert.deepEqual(await rows(page)(), ids(replays));
  };
  const clickTwice = (name) =>
    page.getByRole("link", { name }).evaluate((link) => [link.click(), link.click()]);
  await isAt("Page 1 · 1–2", runs.slice(0, 2));
  await clickTwice("Next");
  await isAt("Page 3 · 5–5", runs.slice(4));
  await page.reload();
  await isAt("Page 3 · 5–5", runs.slice(4));
  await clickTwice("Next");
  await page.getByRole("link", { name: "Previous" }).click();
  await isAt("Page 2 · 3–4", runs.slice(2, 4));
  await clickTwice("Previous");
  await isAt("Page 1 · 1–2", runs.slice(0, 2));
});

await test("times move on in a page that is left open", async (t) => {
  const page = await browser.visit(t);
  await page.clock.install({ time: new Date(duel.started_at) });
  await page.goto(`${server.url}/?game=arena`);
  await page.getByText("just now").waitFor();
  await page.clock.fastForward("02:00:00");
  await page.getByText("2 h ago").waitFor();
});

await test("a day in the filter is the viewer's own", async (t) => {
  for (const timeZone of ["Pacific/Kiritimati", "Pacific/Pago_Pago"]) {
    const day = new Date(duel.started_at).toLocaleDateString("sv", { timeZone });
    const url = `${server.url}/?game=arena&from=${day}&to=${day}`;
    await eventually(rows(await browser.visit(t, url, { timezoneId: timeZone })), [duel.id]);
  }
});

await test("keys move through rows and pages, Enter watches, and Back returns to the row", async (t) => {
  const page = await browser.visit(t, `${server.url}/?game=runner&sort=ticks&order=asc&limit=2`);
  const selected = () => page.locator("#rows tr:focus-within").getAttribute("id");
  await eventually(rows(page), ids(runs.slice(0, 2)));
  for (const [key, row] of [
    ["ArrowDown", 0],
    ["ArrowRight", 2],
    ["PageDown", 4],
    ["ArrowLeft", 2],
    ["End", 3],
    ["ArrowUp", 2],
    ["ArrowDown", 3],
  ]) {
    await page.keyboard.press(key);
    await eventually(selected, runs[row].id);
  }
  await page.keyboard.press("Enter");
  await page.waitForURL(`**/matches/${runs[3].id}`);
  await page.goBack();
  await eventually(selected, runs[3].id);
});

await test("a row downloads its replay, and the export holds the whole query", async (t) => {
  const page = await browser.visit(t, `${server.url}/?q=ada&sort=ticks&limit=1`);
  const fetched = async (name) => {
    const [file] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("link", { name }).click(),
    ]);
    return readFileSync(await file.path());
  };
  assert.deepEqual(await fetched("Download"), runs[3].bytes);
  const csv = String(await fetched("Export all as CSV"));
  assert.deepEqual(
    ids([duel, ...runs]).filter((id) => csv.includes(id)),
    ids([runs[0], runs[1], runs[3]]),
  );
  assert.match(csv, /^\ufeffid,/);
  const byPlayer = String(await fetched("a row for each player"));
  assert.equal(byPlayer.trimEnd().split("\n").length, 1 + 5);
  assert(byPlayer.includes(`,"Zoë",,${runs[0].players[0].score},`));
});

await test("a name leads to that player's matches", async (t) => {
  const page = await browser.visit(t, server.url);
  for (const [name, matches] of [
    ["bob", [runs[3], duel]],
    ["a/b ?#", [runs[4]]],
    ["100% O'Neil", [runs[2]]],
  ]) {
    await page.getByRole("link", { name, exact: true }).first().click();
    await page.getByRole("heading", { name }).waitFor();
    await eventually(sortedRows(page), ids(matches).sort());
    await page.goBack();
  }
});

await test("a live match that vanishes does not stop new ones from joining the table", async (t) => {
  const page = await browser.visit(t);
  const { matches } = await server.json("/api/matches?game=arena");
  const json = { matches: [{ ...matches[0], id: "aaaaaaaaaaaaa", status: "live" }], next: null };
  await page.route("**/api/matches?*", (route) => route.fulfill({ json }), { times: 1 });
  await page.goto(`${server.url}/?game=arena`);
  await eventually(rows(page), [duel.id]);
});

await test("a wrong parameter and a server that is away are each explained", async (t) => {
  const page = await browser.visit(t, `${server.url}/?sort=luck`);
  await page.getByRole("alert").getByText(/sort/i).waitFor();
  await page.route("**/api/**", (route) => route.abort());
  await page.goto(server.url);
  await page.getByRole("alert").getByText("The server cannot be reached.").waitFor();
  await page.unrouteAll();
  await page.getByRole("button", { name: "Try again" }).click();
  await eventually(sortedRows(page), ids([duel, ...runs]).sort());
});

await browser.close();
await server.stop();
