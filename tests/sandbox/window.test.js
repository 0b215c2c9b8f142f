// A sandboxed game on the desktop.
import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { openWindow, replaysIn, windowTest } from "../desktop/window.js";
import { reprise, scratch, succeed } from "../support/programs.js";
import { folderOf } from "./games.js";

windowTest("--reload plays the match so far on a new build", async (display) => {
  const games = scratch();
  const module = join(games, "ordinary-1.so");
  copyFileSync(join(folderOf(), "ordinary-1.so"), module);
  const options = ["--option", "length=100000", "--option", "fault=print"];
  const app = await openWindow(display, ["play", "ordinary", ...options, "--reload"], { games });
  await app.says(/tick 30 of the game/);
  copyFileSync(join(folderOf("rescored"), "ordinary_rescored-1.so"), module);
  await app.says(/tick 30 of the game[\s\S]*tick 30 of the game/);
  await app.quit();
  const [replay] = replaysIn(app.home);
  await succeed(reprise(["verify", replay, "--games", games]));
  assert.equal((await reprise(["verify", replay, "--games", folderOf()])).status, 1);
});

windowTest("a trap ends the match and not the program", async (display) => {
  const args = ["play", "ordinary", "--option", "fault=pointer"];
  const app = await openWindow(display, args, { games: folderOf() });
  await app.says(/update, in misbehave\(\), crashed/);
  await app.quit();
  const { stderr } = await reprise(["verify", ...replaysIn(app.home), "--games", folderOf()]);
  assert.match(stderr, /at tick 30, update, in misbehave/);
});
