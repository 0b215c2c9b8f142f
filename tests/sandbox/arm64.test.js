// The test game stores NaNs, whose bits x86 and arm64 choose differently.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { engineSources, fileSources, filesIn } from "../golden/games.js";
import { build, launch, reprise, scratch, source, succeed } from "../support/programs.js";
import { games, simulate } from "./games.js";

test("arm64 reaches the same hash", async () => {
  const { path } = await simulate();
  const [, hash] = (await succeed(reprise(["verify", path, ...games]))).match(/hash (\w+)/);
  const generated = join(build, "tests/sandbox/ordinary-generated");
  const player = join(scratch(), "player");
  const compile = [
    ...["-O1", "-static", "-w", "-o", player, `-iquote${generated}`],
    ...readFileSync(join(build, "tests/golden/arithmetic-flags.txt"), "utf8").split(";"),
    ...["common", "common/include"].map((folder) => `-I${join(source, folder)}`),
    ...["-idirafter", join(build, "wasm/include"), "-idirafter", "/usr/src/wasm2c"],
    ...["common/core", "common/sandbox"].flatMap((folder) => filesIn(join(source, folder), /\.c$/)),
    ...[join(source, "tests/sandbox/player.c"), ...fileSources, ...engineSources],
    ...[join(generated, "module.c"), "-lm"],
  ];
  await succeed(launch("aarch64-linux-gnu-gcc", compile).exited);
  assert.equal(await succeed(launch("qemu-aarch64", [player, path]).exited), `${hash}\n`);
});
