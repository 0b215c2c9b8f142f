// A sandboxed game online in Chromium.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Build } from "../../web/js/build.js";
import { startBots } from "../support/bots.js";
import { untilEnd } from "../support/browser.js";
import { reprise, scratch, succeed } from "../support/programs.js";
import { serve, startBrowser } from "../web/fixtures.js";
import { finishInStep, joinAs, playing, press, roomLink } from "../web/rooms.js";
import { games, simulate, wasmPath } from "./games.js";

test("a desktop joins a browser's match from a snapshot, and they finish in step", async (t) => {
  const server = await serve([], { games });
  const browser = await startBrowser();
  const page = await browser.visit(t);
  t.after(() => Promise.all([server.stop(), browser.close()]));
  await page.goto(`${server.url}/rooms/new?game=ordinary&options=0,600`);
  await joinAs(page, "Ada");
  const code = (await roomLink(page)).split("/").at(-1);
  await press(page, "Start now");
  const id = await playing(page);

  const desktop = startBots(server.address, [
    "ordinary",
    ...games,
    "--join",
    code,
    "--names",
    "Bo",
  ]);
  const { players } = await finishInStep(server, id, [page], games);
  assert.deepEqual(players.map(({ name }) => name).sort(), ["Ada", "Bo"]);
  assert.equal((await desktop.summary()).desyncs, 0);
});

test("a replay rendered as one page plays to the same hash", async (t) => {
  const { path } = await simulate("length=30");
  const html = join(scratch(), "match.html");
  await succeed(reprise(["render", path, ...games, "-o", html]));
  const browser = await startBrowser();
  const page = await browser.visit(t, `file://${html}`);
  t.after(() => browser.close());
  const { hash } = await untilEnd(page);
  assert.match(await succeed(reprise(["verify", path, ...games])), new RegExp(`hash ${hash}\n`));
});

test("a build takes a replay over beside its ghost, and the native program verifies the result", async () => {
  const { path } = await simulate("length=300");
  const build = await Build.open(readFileSync(wasmPath()));
  build.feed(readFileSync(path));
  for (const bots of [false, true]) {
    build.takeOver({ tick: 150, seat: 1, bots, name: "me" });
    build.setGhost(1);
    build.control(0, 1);
    while (build.step()) build.draw({ role: "player", follow: 1 }, 320, 180, 1);
    const derived = join(scratch(), "derived.rpl");
    writeFileSync(derived, build.log());
    const verdict = await succeed(reprise(["verify", derived, ...games]));
    assert.match(verdict, new RegExp(`300 ticks, state hash ${build.match().state_hash}`));
  }
});
