// What the build of a sandboxed game says, in a project of its own.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Build } from "../../web/js/build.js";
import { build, launch, reprise, scratch, succeed } from "../support/programs.js";

const ASSET_SIZE = 1 << 20;

/** Builds a game whose `update` runs `code`, and gives how that ended and its `games` folder. */
async function buildGame({ code = "", memory = "4M", listed = "rp_embedded_assets" }) {
  const folder = scratch();
  writeFileSync(join(folder, "big.bin"), "x".repeat(ASSET_SIZE));
  writeFileSync(
    join(folder, "CMakeLists.txt"),
    `cmake_minimum_required(VERSION 3.25)
    project(tiny C)
    find_package(Reprise REQUIRED)
    reprise_add_game(tiny SOURCES tiny.c ASSETS big.bin MEMORY ${memory})`,
  );
  writeFileSync(
    join(folder, "tiny.c"),
    `#include "assets.h"
    #include <reprise/game.h>
    #include <unistd.h>
    static int total;
    static void init(void *state, const rp_setup *setup) {}
    static bool update(void *state, const rp_input *inputs, uint32_t tick) {
        ${code};
        total += big_bin.bytes[tick * 100000];
        return tick < 9;
    }
    static void report(const void *state, rp_report *results) { results->seats[0].score = total; }
    static const rp_mode modes[] = {{"play", "Play"}};
    static const rp_control controls[] = {{"push", RP_BUTTON, "Space"}};
    const rp_game reprise_game = {RP_INTERFACE_VERSION, "tiny", "Tiny", .version = 1,
        .min_seats = 1, .max_seats = 1, .modes = RP_LIST(modes), .controls = RP_LIST(controls),
        .assets = ${listed}, .init = init, .update = update, .report = report};`,
  );
  const cmake = (...args) => launch("cmake", args, { cwd: folder }).exited;
  const configured = await cmake("-B", "out", "-G", "Ninja", `-DCMAKE_PREFIX_PATH=${build}`);
  const { status, stdout, stderr } = configured.status ? configured : await cmake("--build", "out");
  return { status, said: (stdout + stderr).replace(/\s+/g, " "), games: join(folder, "out/games") };
}

test("a game with no struct reads a large asset, and passes its check", async () => {
  const { status, said, games } = await buildGame({});
  assert.equal(status, 0, said);
  await succeed(reprise(["check", "tiny", "--games", games]));
  const page = await Build.open(readFileSync(join(games, "tiny-1.wasm")));
  page.start({ mode: 0, seats: 1, seed: 1n, name: "Ada", matchOptions: [], seatOptions: [] });
  while (page.step());
  assert.equal(page.match().players[0].score, 10 * "x".charCodeAt(0));
});

test("a game that does not list its assets is refused", async () => {
  const { games } = await buildGame({ listed: "NULL" });
  const { stderr } = await reprise(["check", "tiny", "--games", games]);
  assert.match(stderr, /its descriptor lacks .assets/);
});

for (const [mistake, message] of [
  [{ code: "sleep(1)" }, /update calls sleep, which needs the system call poll_oneoff/],
  [{ code: "int fork(void); fork()" }, /tiny\.c\.o: undefined symbol: fork/],
  [{ memory: "512K" }, /its MEMORY is 512K; try MEMORY 3M/],
  [{ memory: "17M" }, /write a size from 256K to 16M/],
]) {
  test(`a build fails and says why: ${Object.values(mistake)}`, async () => {
    const { status, said } = await buildGame(mistake);
    assert.notEqual(status, 0);
    assert.match(said, message);
  });
}
