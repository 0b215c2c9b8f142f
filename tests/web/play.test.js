// Playing offline in the browser.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { shown, untilEnd, untilShown } from "../support/browser.js";
import { reprise, succeed, until } from "../support/programs.js";
import { eventually, inspect, PHONE, runner, serve, startBrowser } from "./fixtures.js";

const server = await serve([]);
const browser = await startBrowser();

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const score = async (page) => Number(await page.locator("#standings .score").first().textContent());

async function startRunner(page, seconds) {
  await page.getByLabel("Seconds").fill(String(seconds));
  await press(page, "New game");
}

async function runFurther(page, key = "ArrowRight") {
  const before = await score(page);
  await page.keyboard.down(key);
  await until("a gain", async () => (await score(page)) > before + 5);
  await page.keyboard.up(key);
}

async function pause(page) {
  await page.keyboard.press("Escape");
  await page.getByRole("heading", { name: "Paused" }).waitFor();
  return shown(page);
}

/** Downloads the replay, which must verify, and returns its path. */
async function download(page) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
  await succeed(reprise(["verify", await file.path(), ...runner(1)]));
  return file.path();
}

async function inputsOf(page) {
  return succeed(reprise(["inputs", await download(page), "--seat", 1, ...runner(1)]));
}

await test("a reload resumes the game, which then downloads as a true replay", async (t) => {
  const page = await browser.visit(t, `${server.url}/play`);
  await page.getByRole("link", { name: /Runner/ }).click();
  await page.getByLabel("Bots").fill("2");
  await startRunner(page, 3600);
  await runFurther(page);
  const before = await pause(page);
  await page.reload();
  assert.deepEqual(await shown(page), before);
  assert.equal(await page.getByLabel("Bots").inputValue(), "2");

  await runFurther(page);
  const gained = await score(page);
  await page.reload();
  await page.getByRole("heading", { name: "Paused" }).waitFor();
  assert((await score(page)) >= gained);
  const { state_hash, players } = await inspect(await download(page));
  assert.equal(state_hash, (await shown(page)).hash);
  assert.deepEqual(
    players.map(({ bot }) => bot),
    [false, true, true],
  );
});

await test("a game that does not draw is not offered", async (t) => {
  const page = await browser.visit(t, `${server.url}/play/vast`);
  await page.getByRole("link", { name: "See the games" }).click();
  await page.getByRole("link", { name: /Runner/ }).waitFor();
  assert.equal(await page.getByRole("link", { name: /Vast/ }).count(), 0);
});

await test("a game may have a control on a modifier key", async (t) => {
  const page = await browser.visit(t, `${server.url}/play/runner`);
  await startRunner(page, 3600);
  await runFurther(page, "ControlLeft");
  assert.match(await inputsOf(page), /^\d+ run$/m);
});

await test("a move is stored at once, and another tab takes the game over", async (t) => {
  const context = await browser.newContext();
  t.after(() => context.close());
  const [first, second] = [await context.newPage(), await context.newPage()];
  for (const page of [second, first]) {
    await page.goto(`${server.url}/play/runner`);
    await shown(page);
  }
  await startRunner(first, 3600);
  await runFurther(first);
  const gained = await score(first);
  await press(second, "Start");
  assert((await score(second)) >= gained);
});

await test("a finished game is shared by upload, under the name as it is cleaned", async (t) => {
  const page = await browser.visit(t, `${server.url}/play/RUNNER`);
  const pirate = "\u{1f3f4}\u200d\u2620\ufe0f";
  const typed = `\u200d  Zoe\u0308\u200b   o\u200df\u00a0Oz ${pirate}\ufe0f `;
  await page.getByLabel("Your name").fill(typed);
  await startRunner(page, 1);
  const { hash } = await untilEnd(page);
  await page.reload();
  await page.getByRole("heading", { name: "Game over" }).waitFor();
  await press(page, "Share replay");
  await page.locator("#shared a").click();
  await page.waitForURL("**/matches/*");
  assert.equal((await untilEnd(page)).hash, hash);
  assert.equal(await page.locator("#standings .name").textContent(), `Zoë of Oz ${pirate}`);
});

await test("the mouse and a finger each point at a cell and select it", async (t) => {
  for (const [options, action] of [
    [{}, "click"],
    [PHONE, "tap"],
  ]) {
    const page = await browser.visit(t, `${server.url}/play/lines`, options);
    await press(page, "Start");
    await page.locator("canvas")[action]();
    const { tick } = await shown(page);
    await untilShown(page, (now) => now.tick > tick + 3);
    assert.match(await inputsOf(page), /^\d+ (?=.*pointer=4,[34])(?=.*select)/m);
  }
});

await test("on a phone, buttons stand in for the keys", async (t) => {
  const page = await browser.visit(t, `${server.url}/play/heights`, PHONE);
  await press(page, "Start");
  for (const name of ["left", "jump"]) await page.getByRole("button", { name }).tap();
  const { tick } = await shown(page);
  await untilShown(page, (now) => now.tick > tick + 3);
  assert.match(await inputsOf(page), /^\d+ left$.*^\d+ .*jump$\n\d+$/ms);
});

await test("a save that cannot go on is explained, and kept until a new game begins", async (t) => {
  const page = await browser.visit(t, `${server.url}/play/runner`);
  await page.evaluate(() => localStorage.setItem("reprise:save:runner:0", btoa("nonsense")));
  for (let loads = 0; loads < 2; loads++) {
    await page.reload();
    await page.getByText("Not a Reprise replay. Starting a new game replaces it.").waitFor();
  }
  await startRunner(page, 3600);
  await runFurther(page);
  const before = await pause(page);
  await page.reload();
  assert.deepEqual(await shown(page), before);
});

await test("choices are stored by name, and those that the game no longer offers are passed over", async (t) => {
  const page = await browser.visit(t, `${server.url}/play/runner`);
  const store = (choices) =>
    page.evaluate((all) => {
      for (const key in all) localStorage.setItem(`reprise:choice:runner:${key}`, all[key]);
    }, choices);
  const read = () => Promise.all(["Bots", "Seconds"].map((l) => page.getByLabel(l).inputValue()));
  for (const [choices, expected] of [
    [{ mode: "sprint", bots: 2, "match.seconds": 77 }, ["2", "77"]],
    [{ mode: "gone", bots: 50, "match.seconds": -1 }, ["3", "2"]],
    [{ bots: 1.5, "match.seconds": "many" }, ["0", "2"]],
  ]) {
    await store(choices);
    await page.reload();
    await page.getByRole("heading", { name: "Ready?" }).waitFor();
    assert.deepEqual(await read(), expected);
  }
});

await test("an option is offered only in its own modes, and does not hinder the others", async (t) => {
  const page = await browser.visit(t, `${server.url}/play/lines`);
  await page.getByLabel("Mode").selectOption("duel");
  await page.getByLabel("Seconds").fill("100");
  await page.getByLabel("Mode").selectOption("classic");
  assert(await page.getByLabel("Seconds").isHidden());
  await press(page, "New game");
  await untilShown(page, ({ tick }) => tick > 0);
  assert.deepEqual((await inspect(await download(page))).options, {});
});

await test("a long save is stored in pieces that read back whole", async (t) => {
  const page = await browser.visit(t, `${server.url}/play`);
  const sizes = await page.evaluate(async () => {
    const { Save } = await import("/static/save.js");
    const replay = crypto.getRandomValues(new Uint8Array(10_000));
    const save = new Save("long");
    return [10, 3072, 3073, 10_000, 20].map((size) => {
      if (size === 20) save.startOver();
      save.write(replay.subarray(0, size), size);
      const read = new Save("long").read();
      return read.replay.every((byte, i) => byte === replay[i]) && read.replay.length;
    });
  });
  assert.deepEqual(sizes, [10, 3072, 3073, 10_000, 20]);
});

await test("a browser that stores nothing still plays, and says so", async (t) => {
  const page = await browser.visit(t);
  await page.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await page.goto(`${server.url}/play/runner`);
  await startRunner(page, 3600);
  await runFurther(page);
  await page.getByText("This browser is not saving your game.").waitFor();
});

await test("the page that a game's build makes plays from a local folder", async (t) => {
  const page = await browser.visit(t, pathToFileURL(join(runner(1)[1], "runner1-1.html")).href);
  await startRunner(page, 3600);
  await runFurther(page);
  const before = await pause(page);
  await page.reload();
  await eventually(() => shown(page), before);
  assert.equal((await inspect(await download(page))).state_hash, before.hash);
});

await browser.close();
await server.stop();
