import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launchBrowser, openPage, untilEnd } from "../support/browser.js";
import { source } from "../support/programs.js";
import { install, Terminal } from "./projects.js";

let prefix;
let author;

before(async () => {
  prefix = await install();
  author = new Terminal(prefix);
  await author.run("reprise new coin-rush");
  author.cd("coin-rush");
  await author.run("cmake -B build && cmake --build build");
});

test("a new game is short, and passes its own tests", async () => {
  const lines = readFileSync(join(author.cwd, "coin-rush.c"), "utf8").split("\n");
  assert(lines.length < 150);
  assert.match(await author.run("cat CMakeLists.txt"), /^reprise_add_game.* MEMORY /m);
  assert.doesNotMatch(await author.run("cat CMakeLists.txt coin-rush.c"), /^#(if|else|endif)/m);
  assert.match(await author.run("ctest --test-dir build"), /0 tests failed out of 2/);
});

test("a new game is hosted, played by bots and watched in a browser", async (t) => {
  const server = await author.serve(t);
  const match = await author.playOnline(server, "coin-rush");
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const page = await openPage(browser, `${server.url}/matches/${match.id}`);
  assert.equal((await untilEnd(page)).hash, match.state_hash);
  const coinPixels = await page
    .locator("#stage canvas")
    .first()
    .evaluate((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return new Uint32Array(data.buffer).filter((pixel) => pixel === 0xff4dd3ff).length;
    });
  assert(coinPixels > 50);

  await page.goto(pathToFileURL(join(author.cwd, "build/games/coin-rush-1.html")).href);
  await page.getByText("Reach the coin first.").first().waitFor();
  assert.deepEqual(page.problems, []);
});

test("the client library's example plays online and seeks in its replay", async (t) => {
  const example = join(prefix, "share/doc/reprise/docs/own-loop");
  await author.run("sed -i 's/.preset = 20/.preset = 2/' coin-rush.c && cmake --build build");
  await author.run(`cmake -S '${example}' -B example && cmake --build example`);
  const server = await author.serve(t, "reprise-server --games build/games --db example.db");
  const play = (name) =>
    author.run(`example/own-loop build/games coin-rush ${server.address} ${name} ${name}.rpl`);
  const [ada, bob] = await Promise.all([play("ada"), play("bob")]);

  const { state_hash } = JSON.parse(
    await author.run("reprise info ada.rpl --json --games build/games"),
  );
  for (const output of [ada, bob]) {
    assert.match(output, new RegExp(`finished: tick 120, .* hash ${state_hash}`));
    assert.match(output, new RegExp(`replay's end: tick 120, .* hash ${state_hash}`));
    assert.match(output, /replay's middle: tick 60,/);
  }
  assert.doesNotMatch(await author.run("ldd example/own-loop"), /SDL/);
});

test("a program built by pkg-config plays against Python's ctypes", async (t) => {
  const examples = join(prefix, "share/doc/reprise/docs");
  await author.run(`ln -s '${prefix}' installed`); // pkg-config and a shell split a path at spaces.
  const flags =
    "$(PKG_CONFIG_PATH=installed/lib/pkgconfig pkg-config --cflags --libs reprise-client)";
  await author.run(`cc '${examples}/own-loop/main.c' ${flags} -o by-pkg-config`);
  const server = await author.serve(t, "reprise-server --games build/games --db python.db");
  const library = "installed/lib/libreprise-client.so.1";
  const sanitizer = (await author.run(`ldd ${library}`)).match(/\S*libasan\S*(?= \()/) ?? "";
  const python = `LD_PRELOAD=${sanitizer} ASAN_OPTIONS=detect_leaks=0 /usr/bin/python3`;
  const play = (program, name) =>
    author.run(`${program} build/games coin-rush ${server.address} ${name} ${name}.rpl`);
  const [inPython, inC] = await Promise.all([
    play(`${python} '${examples}/python/play.py' ${library}`, "py"),
    play("LD_LIBRARY_PATH=installed/lib ./by-pkg-config", "cee"),
  ]);

  assert.match(inPython, /^finished: tick 120, /);
  assert(inC.includes(inPython), inC);
  const { players } = JSON.parse(
    await author.run("reprise info py.rpl --json --games build/games"),
  );
  const seat = players.findIndex(({ name }) => name === "py") + 1;
  assert.match(await author.run(`reprise inputs py.rpl --seat ${seat} --games build/games`), /x=1/);
});

test("a new game's own sources run natively under sanitizers and gdb, as the docs say", async () => {
  const terminal = new Terminal(prefix);
  await terminal.run("reprise new leaky");
  terminal.cd("leaky");
  const fault = "if (tick == 5) { int *volatile few = malloc(4); few[1] = 1; }";
  await terminal.run(`sed -i 's/(void)tick;/${fault}/' leaky.c`);
  await terminal.run("cmake -B build && cmake --build build");
  await terminal.run("reprise simulate leaky --games build/games --ticks 9 -o match.rpl");

  const page = readFileSync(join(source, "docs/debugging.md"), "utf8").replaceAll("NAME", "leaky");
  const [sanitizers, gdb] = [...page.matchAll(/```sh\n(.*?)```/gs)].map(([, lines]) => lines);
  const { stderr } = await terminal.start(sanitizers).exited;
  assert.match(stderr, /leaky.c:\d+.*insufficient space|heap-buffer-overflow.*leaky.c/s);

  await terminal.run("cmake -B debug -DCMAKE_C_FLAGS= && cmake --build debug -t leaky-native");
  const stopped = await terminal.run(gdb.replace("gdb", "gdb -batch"));
  assert.match(stopped, /Breakpoint 1.*update \(.*tick=0\) at .*leaky.c/);
});

test("diff and state see into sandboxed builds, and name a trap", async () => {
  const rebuild = (edit) => author.run(`sed -i '${edit}' coin-rush.c && cmake --build build`);
  const diff = () => author.start("reprise diff a.rpl --games old --games build/games").exited;
  await author.run("reprise simulate coin-rush --games build/games --ticks 90 -o a.rpl");
  await author.run("cp -r build/games old");
  assert.match((await diff()).stdout, /agree for 90 ticks, in the whole state/);

  await rebuild('s/"%s: %d"/"%s has now gathered this many coins: %d"/');
  assert.match((await diff()).stdout, /agree for 90 ticks, in the report and the 6 named fields/);

  await rebuild("s/(void)tick;/if (tick == 39) ((world *)state)->coin_x = 1; \\/\\/ edit/");
  assert.match((await diff()).stdout, /part at tick 40,.*\n {2}coin_x: \d+.0 vs 1.0\n/);

  await rebuild("s/if (tick == 39).*edit/if (tick == 39) abort();/");
  const { status, stdout } = await diff();
  assert.equal(status, 1);
  assert.match(stdout, /the new build was stopped: update.*abort/);
  const state = (flags) => author.start(`reprise state a.rpl --games build/games ${flags}`).exited;
  assert.match((await state("")).stderr, /at tick 39, update.*abort/);
  assert.match((await state("--tick 39")).stdout, /^ticks_left = \d+$/m);
});

test("a flat game passes its tests, until its rules differ in a browser", async () => {
  const author = new Terminal(prefix);
  await author.run("reprise new coin-rush --flat");
  author.cd("coin-rush");
  await author.run("cmake -B build && cmake --build build");
  assert.match(await author.run("ctest --test-dir build"), /0 tests failed out of 2/);

  await author.run("sed -i 's/= setup->seed/= setup->seed + sizeof(long)/' coin-rush.c");
  await author.run("cmake --build build");
  const { status, stdout } = await author.start("ctest --test-dir build --output-on-failure")
    .exited;
  assert.notEqual(status, 0);
  assert.match(stdout, /coin-rush\/check \.+ +Passed/);
  assert.match(stdout, /WebAssembly plays it differently/);
});

test("a game in C++ with the kit and a level builds and passes its tests", async () => {
  const terminal = new Terminal(prefix);
  await terminal.run(`cmake -S '${source}/tests/sdk/cpp' -B build && cmake --build build`);
  assert.match(await terminal.run("ctest --test-dir build"), /0 tests failed out of 2/);
  const info = await terminal.run(
    "reprise info build/drop-replays/drop-1.rpl --json --games build/games",
  );
  const { version, score } = JSON.parse(info);
  assert.deepEqual({ version, score }, { version: 3, score: 96 - 8 });
});

test("a missing asset, or padding in the state, stops the build by name", async () => {
  const terminal = new Terminal(prefix);
  await terminal.run("reprise new broken --flat");
  terminal.cd("broken");
  await terminal.run("sed -i 's/ticks_left, spare;/ticks_left;/' broken.c && cmake -B build");
  assert.match(
    (await terminal.start("cmake --build build").exited).stderr,
    /padding size of 'struct world'/,
  );
  await terminal.run("sed -i 's/VERSION 1/ASSETS art\\/hero.png/' CMakeLists.txt");
  assert.match((await terminal.start("cmake -B build").exited).stderr, /art\/hero.png,\s+which/);
});

test("a sound that cannot be played, or assets that the descriptor leaves out, are named", async () => {
  const terminal = new Terminal(prefix);
  await terminal.run("reprise new forgetful");
  terminal.cd("forgetful");
  await terminal.run("touch theme.mp3 && sed -i 's/VERSION 1/ASSETS theme.mp3/' CMakeLists.txt");
  const log = await terminal.run("cmake -B build && cmake --build build 2>&1");
  assert.match(log, /theme.mp3 is embedded only as data/);
  const { stderr } = await terminal.start("reprise check forgetful --games build/games").exited;
  assert.match(stderr, /forgetful-1.so: .*\.assets = rp_embedded_assets/);
});

test("new refuses a bad name, and a folder that is in use", async () => {
  const terminal = new Terminal(prefix);
  await terminal.run("mkdir empty used && reprise new empty");
  writeFileSync(join(terminal.cwd, "used/used.c"), "mine");
  for (const [name, expected, message] of [
    ["used", 1, /used already exists/],
    ["'My Game'", 2, /a-z, 0-9/],
    ["../up", 2, /a-z, 0-9/],
    ["test", 2, /choose another name/],
  ]) {
    const { status, stderr } = await terminal.start(`reprise new ${name}`).exited;
    assert.equal(status, expected);
    assert.match(stderr, message);
  }
  assert.deepEqual(readdirSync(terminal.cwd), ["empty", "used"]);
  assert.deepEqual(readdirSync(join(terminal.cwd, "used")), ["used.c"]);
});

test("the tree has the games, the man pages and the unit, and no path into the checkout", async () => {
  const terminal = new Terminal(prefix);
  for (const game of ["heights", "caverns", "lines"]) {
    await terminal.run(
      `reprise simulate ${game} --ticks 9 -o a.rpl && reprise render a.rpl -o a.html`,
    );
  }
  const man = (page) => terminal.run(`man --warnings -l '${prefix}/share/man/man1/${page}.1' 2>&1`);
  assert.match(await man("reprise"), /^REPRISE.*reprise render FILE.*--follow SEAT\s+whose view/s);
  assert.match(await man("reprise-server"), /^REPRISE.*--bind ADDR.*reprise-server backup FILE/s);
  assert(existsSync(join(prefix, "lib/systemd/system/reprise-server.service")));
  assert.equal((await terminal.start(`grep -rIlF '${source}' '${prefix}'`).exited).stdout, "");
});
