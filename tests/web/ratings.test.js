// Ratings on the boards, on a player's page, and in a room and its result.
import assert from "node:assert/strict";
import { test } from "node:test";
import { BOARD, homeWith, randomMatches, wholeBoard } from "../ratings/history.js";
import { eventually, serve, startBrowser } from "./fixtures.js";
import { begin, joinAs, press, roomLink } from "./rooms.js";

const server = await serve([], { home: await homeWith(randomMatches(100, 6, 70)) });
const entries = await wholeBoard(server);
const browser = await startBrowser();

const rowsOf = (page) =>
  page.$$eval(".board tbody tr", (rows) =>
    rows.map(({ cells }) => [...cells].map((cell) => cell.textContent).join(" ")),
  );
const rowOf = ({ place, name, matches, rating, provisional }) =>
  `${place} ${name} ${matches} ${rating}${provisional ? "?" : ""}`;

await test("a mode's ratings page to their end, and mark the provisional", async (t) => {
  assert.deepEqual([...new Set(entries.map(({ provisional }) => provisional))].sort(), [
    false,
    true,
  ]);
  const page = await browser.visit(t, `${server.url}/leaderboards?game=heights`);
  await page.getByRole("link", { name: "All ratings" }).click();
  await eventually(() => rowsOf(page), entries.slice(0, 50).map(rowOf));
  await page.getByRole("link", { name: "Next" }).click();
  await eventually(() => rowsOf(page), entries.slice(50).map(rowOf));

  await page.getByLabel("A player's name").fill(entries[60].name.toLowerCase());
  await press(page, "Find");
  await page.locator(`tr[aria-current][data-place="61"]`).waitFor();
  await page.getByRole("link", { name: "Best scores" }).click();
  await page.getByText("has no place on this board").waitFor();
});

await test("a player's page graphs their rating, and leads to their place", async (t) => {
  const { name, place, rating } = entries.find(({ provisional }) => !provisional);
  const { history } = await server.json(`/api/ratings/${name}?${BOARD}`);
  const page = await browser.visit(t, `${server.url}/players/${name}`);
  assert.equal(await page.locator("#ratings strong").textContent(), String(rating));
  const points = await page.locator("#ratings polyline").getAttribute("points");
  const heights = points.split(" ").map((point) => -point.split(",")[1]);
  assert.deepEqual(
    heights.map((height) => height - heights[0]),
    history.map((point) => point.rating - history[0].rating),
  );
  await page.getByRole("link", { name: `#${place} by rating` }).click();
  await page.locator(`tr[aria-current][data-place="${place}"]`).waitFor();
});

await test("a result tells what the match did to a rating, which the room then shows", async (t) => {
  const ann = await browser.visit(t, `${server.url}/rooms/new?game=runner&options=4`);
  await joinAs(ann, "Ann");
  const ben = await browser.visit(t, await roomLink(ann));
  await joinAs(ben, "Ben");
  await begin(ann, ben);
  await ann.keyboard.down("ArrowRight");

  await ann.getByText("Your provisional rating is now 1138 (+138).").waitFor();
  await ben.getByText("Your provisional rating is now 927 (−73).").waitFor();
  await ben.locator("#seats li", { hasText: "Ann" }).getByText("1138? (+138)").waitFor();
});

await browser.close();
assert.equal((await server.stop()).status, 0, server.stderr);
