// The golden replays must meet their recorded hashes however a game is built and however fast it is
// played. If a game's rules were meant to change, raise its version and see record.js.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { before, describe, it } from "node:test";
import { Build } from "../../web/js/build.js";
import { build, launch, scratch, source, succeed } from "../support/programs.js";
import { fileSources, filesIn, games, replayFolderOf } from "./games.js";

const STRIDES = [1, 30];
const arithmetic = readFileSync(join(build, "tests/golden/arithmetic-flags.txt"), "utf8").split(
  ";",
);
const sourcesIn = (folder) => filesIn(join(source, folder), /\.c$/);
const replaysOf = (game) => filesIn(replayFolderOf(game), /\.rpl$/);

const run = ([command, ...args], cwd) => succeed(launch(command, args, { cwd }).exited);

async function playAsWasm(game, stride) {
  const wasm = join(game.modules, `${game.name}-${game.version}.wasm`);
  const module = await WebAssembly.compile(readFileSync(wasm));
  let endings = "";
  for (const path of replaysOf(game)) {
    const player = await Build.open(module);
    player.feed(readFileSync(path));
    const { length } = player.match();
    for (let tick = 0; tick < length + stride; tick += stride) player.seek(tick);
    const { tick, state_hash, fault } = player.match();
    assert.equal(fault, null, path);
    assert.equal(tick, length);
    endings += `${tick} ${state_hash}\n`;
  }
  return endings;
}

/** Builds player.c with each game, and returns the folder that holds those programs. */
async function buildPlayers(compiler) {
  const folder = scratch();
  const includes = ["common", "common/include"].map((path) => `-I${join(source, path)}`);
  const compile = [
    ...compiler,
    ...arithmetic,
    ...includes,
    "-idirafter",
    join(build, "wasm/include"),
  ];
  const shared = ["common/core", "common/kit"].flatMap(sourcesIn);
  shared.push(join(source, "tests/golden/player.c"), ...fileSources);
  await run([...compile, "-c", ...shared], folder);
  for (const game of games) {
    const generated = join(build, game.folder, `${game.name}-generated`);
    const own = [...sourcesIn(game.folder), join(generated, "assets.c"), `-I${generated}`];
    const objects = filesIn(folder, /\.o$/);
    await run(
      [...compile, `-DRP_GAME_VERSION=${game.version}`, ...own, ...objects, "-lm", "-o", game.name],
      folder,
    );
  }
  return folder;
}

it("no optimiser fuses a multiply with an add", async () => {
  const folder = scratch();
  const printed = async (compiler) => {
    await run(
      [...compiler.split(" "), ...arithmetic, join(source, "tests/golden/fused.c")],
      folder,
    );
    return run([join(folder, "a.out")]);
  };
  const plain = await printed("gcc -O0");
  for (const compiler of ["gcc", "clang"]) {
    assert.equal(await printed(`${compiler} -O3 -march=native`), plain, compiler);
  }
});

describe("golden replays", { concurrency: 2 }, () => {
  before(async () => {
    for (const game of games) {
      assert(replaysOf(game).length >= 4, game.name);
      game.endings = await playAsWasm(game, STRIDES[0]);
    }
  });

  it("agree as WebAssembly at any speed", async () => {
    for (const game of games) assert.equal(await playAsWasm(game, STRIDES[1]), game.endings);
  });

  for (const [compiler, emulator] of [
    ["gcc -O0"],
    ["gcc -O2"],
    ["gcc -O3 -march=native"],
    ["clang -O0"],
    ["clang -O2"],
    ["aarch64-linux-gnu-gcc -O2 -static", "qemu-aarch64"],
  ]) {
    it(`agree with ${compiler} at any speed`, async () => {
      const folder = await buildPlayers(compiler.split(" "));
      for (const game of games) {
        for (const stride of STRIDES) {
          const command = [join(folder, game.name), stride, ...replaysOf(game)];
          assert.equal(await run(emulator ? [emulator, ...command] : command), game.endings);
        }
      }
    });
  }
});
