// The real window, offline.
import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { output, reprise, scratch, testGames, until } from "../support/programs.js";
import {
  assertCannotBegin,
  openWindow,
  replaysIn,
  simulated,
  verified,
  WIDTH,
  windowTest,
} from "./window.js";

windowTest("the menus lead through play, pause, the replay menu and a seek", async (display) => {
  const app = await openWindow(display, []);
  await app.press("Return");
  await app.shows("Games");
  await app.press("Return"); // Arena.
  await app.shows("Options");
  await app.press("Down Down Right Down Return");
  await app.type("600");
  await app.press("Home Return");
  await app.shows("Arena");
  await app.press("space space space Escape");
  await app.shows("Arena (paused)");
  await app.press("space Escape");
  await app.shows("Arena");
  await app.press("Escape End Return");
  await app.shows("Reprise");
  const match = await verified(replaysIn(app.home)[0]);
  assert.deepEqual(
    match.players.map((player) => player.bot),
    [false, true],
  );
  assert.equal(match.options.seconds, 600);
  const script = await output("inputs", replaysIn(app.home)[0], "--seat", 1);
  assert.equal(script.match(/^\d+ fire/gm).length, 3);

  await app.press("Down Down Down Return");
  await app.shows("Replays (1)");
  await app.press("Return");
  await app.shows(/^Arena replay/);
  await app.press("period Home period period");
  await app.shows("Arena replay (tick 2)");
  await app.click(WIDTH / 2, 521);
  await app.shows(`Arena replay (tick ${Math.round(match.ticks / 2)})`);
  await app.press("comma");
  await app.shows(`Arena replay (tick ${Math.round(match.ticks / 2) - 1})`);
  await app.press("Escape");
  await app.shows("Replays (1)");
  await app.press("Escape End Return");
  assert.equal((await app.exited).status, 0, app.stderr);
});

windowTest("a finished match has a score screen, a replay and a ghost", async (display) => {
  const app = await openWindow(display, [
    "play",
    "arena",
    "--option",
    "seconds=1",
    "--name",
    "ada",
  ]);
  await app.shows("Score");
  await app.press("Down Down Return");
  await app.shows("Arena replay (tick 60)");
  await app.press("Escape Down Return");
  await until("the race", () => replaysIn(app.home).length === 2);
  await app.quit();
  const [first, race] = await Promise.all(replaysIn(app.home).map(verified));
  assert.deepEqual([first.status, first.players[0].name], ["finished", "ada"]);
  assert.equal(race.seed, first.seed);
});

windowTest("two people share the keyboard, and losing the focus pauses them", async (display) => {
  const ghost = await simulated("heights", "--mode", "fixed", "--seed", 5, "--ticks", 600);
  const app = await openWindow(display, ["play", "heights", "--people", 2, "--ghost", ghost]);
  await app.shows("Heights");
  await app.press("a Right");
  await display.xdotool(
    "windowfocus",
    await display.xdotool("search", "--maxdepth", 0, "--name", ""),
  );
  await app.shows("Heights (paused)");
  await app.quit();
  const [path] = replaysIn(app.home);
  const { mode, seed } = await verified(path);
  assert.deepEqual([mode, seed], ["fixed", "5"]);
  const controls = async (seat) =>
    (await output("inputs", path, "--seat", seat)).match(/(?<=^\d+ )\w+/gm);
  assert.deepEqual([await controls(1), await controls(2)], [["left"], ["right"]]);
});

windowTest("a click is on disk at once, and its game goes on after a crash", async (display) => {
  const crashed = await openWindow(display, ["play", "lines"]);
  await crashed.shows("Lines");
  await crashed.click(WIDTH / 2, 310);
  const [path] = await until(
    "the replay",
    () => replaysIn(crashed.home).length && replaysIn(crashed.home),
  );
  const click = await until("the click", async () =>
    (await output("inputs", path, "--seat", 1)).match(/^\d+ .*select.*$/m),
  );
  assert.match(click[0], /pointer=4,4/);
  await crashed.stop("SIGKILL");

  const app = await openWindow(display, [], { home: crashed.home });
  await app.press("Return");
  await app.shows("Lines (paused)");
  await app.press("Return z");
  await app.shows("Lines");
  await app.quit();
  assert.deepEqual(replaysIn(app.home), [path]);
  await verified(path);
  assert.match(await output("inputs", path, "--seat", 1), new RegExp(`${click[0]}[^]*undo`));
});

windowTest("a name and a key that are set in the menus hold for the next run", async (display) => {
  const menus = await openWindow(display, []);
  await menus.press("End Up Return Return");
  await menus.shows("Settings");
  await menus.type("Ada L");
  await menus.press("End Up Return");
  await menus.shows("Controls");
  await menus.press("Down Down Down End Return q Escape");
  await menus.shows("Settings");
  await menus.quit();

  const app = await openWindow(display, ["play", "arena", "--option", "seconds=600"], {
    home: menus.home,
  });
  await app.shows("Arena");
  await app.press("space q q Escape");
  await app.shows("Arena (paused)");
  await app.quit();
  const match = await verified(replaysIn(app.home)[0]);
  assert.deepEqual([match.players[0].name, match.stats.shots], ["Ada L", 2]);
});

windowTest("no sound, no GPU and damaged files are messages, and it goes on", async (display) => {
  const home = scratch();
  mkdirSync(join(home, "reprise/replays"), { recursive: true });
  writeFileSync(join(home, "reprise/settings.json"), "{ not json");
  writeFileSync(join(home, "reprise/replays/bad.rpl"), "not a replay");
  const app = await openWindow(display, [], { home, env: { SDL_AUDIODRIVER: "none" } });
  for (const message of [/no audio device/, /no GPU/, /settings are damaged/])
    await app.says(message);
  await app.click(200, 295);
  await app.shows("Replays (1)");
  await app.press("Return");
  await app.says(/bad\.rpl: not a Reprise replay/);
  await app.shows("Replays (1)");
  await display.xdotool("windowsize", "--sync", app.id, 500, 500);
  await app.press("Escape Home Return Return Return");
  await app.shows("Arena");
  await app.quit();
});

windowTest(
  "--reload plays the match so far on a new build, and outlives a broken one",
  async (display) => {
    const games = scratch();
    const module = join(games, "arena-1.so");
    copyFileSync(join(testGames, "arena-1.so"), module);
    const app = await openWindow(
      display,
      ["play", "arena", "--option", "seconds=600", "--reload"],
      { games },
    );
    await app.shows("Arena");
    await app.press("space space");
    const rebuilt = readFileSync(module, "latin1").replaceAll("Arena\0", "Brena\0");
    writeFileSync(module, "half a build");
    await app.says(/cannot reload .*arena-1\.so/);
    writeFileSync(module, rebuilt, "latin1");
    await app.shows("Brena");
    await app.press("space Escape");
    await app.shows("Brena (paused)");
    await app.quit();
    assert.equal(replaysIn(app.home).length, 1);
    assert.equal((await verified(replaysIn(app.home)[0])).stats.shots, 3);
  },
);

windowTest("a replay that is cut short says so, and plays as far as it goes", async (display) => {
  const path = await simulated("heights", "--ticks", 1200);
  writeFileSync(path, readFileSync(path).subarray(0, statSync(path).size >> 1));
  const app = await openWindow(display, ["replay", path]);
  const [, tick] = await app.says(/truncated at tick (\d+)/);
  await app.shows(/^Heights replay/);
  await app.press("End");
  await app.shows(`Heights replay (tick ${tick})`);
  await app.quit();
});

windowTest(
  "on a 4K screen the window is large, and a click lands on what it shows",
  async (display) => {
    const app = await openWindow(display, []);
    assert.match(await display.xdotool("getwindowgeometry", app.id), /2304x1440/);
    await app.press("End Up Return");
    await app.shows("Settings");
    await app.click(2.4 * 200, 2.4 * 290);
    await app.shows("Controls");
    await app.quit();
  },
  "3840x2160",
);

windowTest("what cannot begin fails with one line", async ({ env }) => {
  const path = await simulated("lines", "--ticks", 60);
  await assertCannotBegin(["play", "chess"], /unknown game chess/, { env });
  await assertCannotBegin(["play", "heights", "--name", "x".repeat(25)], /24/, { env });
  await assertCannotBegin(["play", "heights", "--ghost", path], /of lines, not of heights/, {
    env,
  });
  await assertCannotBegin(["replay", join(testGames, "arena-1.so")], /not a Reprise replay/, {
    env,
  });
  await assertCannotBegin(["play", "heights"], /no display/, { env: { ...env, DISPLAY: "" } });
  assert.equal((await reprise(["play", "heights", "--private"], { env })).status, 2);
});
