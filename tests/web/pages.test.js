// What holds for every page: it fits a phone, passes axe-core, and keeps names as text.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import axe from "axe-core";
import { untilEnd } from "../support/browser.js";
import { scratch } from "../support/programs.js";
import { PHONE, playOnline, serve, startBrowser } from "./fixtures.js";

const MARKUP = '<img src=x id="in">&lt;';
const WIDE = "W".repeat(24);

const server = await serve([]);
const browser = await startBrowser();

const script = join(scratch(), "run.txt");
writeFileSync(script, "0 run\n");
const ranked = await playOnline(server, ["--names", `${MARKUP},${WIDE}`, "--inputs", script], {
  program: "reprise-people",
});
await ranked.exited;
const live = await playOnline(server, [
  "--names",
  `${WIDE.slice(1)},${MARKUP.slice(0, -1)}`,
  "--option",
  "seconds=3600",
]);

/** Each page, with something that is there once it has loaded. */
const PAGES = [
  ["/", "#rows tr"],
  ["/?game=runner&min_score=0", "#rows tr"],
  ["/?q=nobody", "#message .notice"],
  ["/?sort=luck", "#message .notice"],
  [`/players/${encodeURIComponent(MARKUP)}`, "#rankings li"],
  ["/live", ".stage[data-tick]"],
  ["/leaderboards", ".board td"],
  [`/leaderboards?game=runner&mode=sprint&around=${encodeURIComponent(MARKUP)}`, ".board td"],
  [`/matches/${ranked.id}?t=60`, "#facts dd"],
  [`/matches/${live.id}?t=0`, "#facts dd"],
  ["/play", ".game-link"],
  ["/play/lines", "#overlay .notice"],
  ["/play/chess", "div.notice"],
  ["/nowhere", "div.notice"],
];

for (const [name, options] of [
  ["on a phone in the light", { ...PHONE, colorScheme: "light" }],
  ["on a desktop in the dark", { colorScheme: "dark" }],
]) {
  await test(`${name}, every page fits, keeps names as text, and has no axe-core finding`, async (t) => {
    const page = await browser.visit(t, undefined, options);
    for (const [path, loaded] of PAGES) {
      await page.goto(server.url + path);
      await page.locator(loaded).first().waitFor();
      await page.evaluate(axe.source);
      const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'] })");
      const findings = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
      assert.deepEqual(findings, [], path);
      const width = await page.evaluate("document.documentElement.scrollWidth");
      assert(width <= page.viewportSize().width, `${path} is ${width} px wide`);
      assert.equal(await page.locator("img").count(), 0, path);
    }
  });
}

await test("a leaderboard leads to each player and to their best match", async (t) => {
  const page = await browser.visit(t, `${server.url}/leaderboards?game=runner`);
  const { score, state_hash } = await server.json(`/api/matches/${ranked.id}`);
  const row = page.getByRole("row").filter({ hasText: MARKUP });
  await row.getByRole("link", { name: /^Watch/ }).click();
  await page.waitForURL(`**/matches/${ranked.id}`);
  assert.equal((await untilEnd(page)).hash, state_hash);
  assert((await page.title()).includes(MARKUP));
  await page.getByRole("link", { name: MARKUP }).click();
  await page.getByRole("heading", { name: MARKUP }).waitFor();
  await page.getByRole("link", { name: /#\d in Runner Sprint/ }).click();
  assert(Number(await page.locator(".board .score").first().textContent()) === score);
});

await browser.close();
await live.stop();
await server.stop();
