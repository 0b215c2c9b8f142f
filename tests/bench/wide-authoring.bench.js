// A game author's commands, on usual inputs and on the largest.
import { copyFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Terminal } from "../sdk/projects.js";
import { build, source, testGames } from "../support/programs.js";
import { timeCommand } from "./measure.js";

const author = new Terminal(build);

async function measure(label, line, output) {
  await timeCommand(label, "bash", ["-c", line], { cwd: author.cwd, env: author.env });
  if (output)
    console.log(`  it writes ${Math.ceil(statSync(join(author.cwd, output)).size / 1024)} KiB`);
}

/** Writes a square map whose every cell is a random tile, which is the hardest kind to compress. */
function writeMap(side) {
  let seed = 1;
  const cells = Array.from({ length: side * side }, () => {
    seed = (seed * 48271) % 2147483647;
    return 1 + (seed % 32);
  });
  writeFileSync(
    join(author.cwd, `map${side}.tmx`),
    `<map width="${side}" height="${side}" tilewidth="16" tileheight="16">
      <tileset firstgid="1" tilewidth="16" tileheight="16"><image source="tiles.png"/></tileset>
      <layer><data encoding="csv">${cells}</data></layer></map>`,
  );
}

for (const [game, label] of [
  ["heights", "Heights"],
  ["arena", "128 seats"],
  ["vast", "a 1 MiB state"],
]) {
  await measure(`check, ${label}`, `reprise check ${game} --games ${testGames}`);
}

await measure("new", "reprise new starter");
author.cd("starter");
await measure("its first build", "cmake -B build && cmake --build build");
await measure("a build after an edit", "touch starter.c && cmake --build build");

copyFileSync(join(source, "common/games/caverns/art/moss.png"), join(author.cwd, "tiles.png"));
for (const side of [100, 1000]) {
  writeMap(side);
  for (const [kind, output] of Object.entries({ asset: "map.level", preview: "map.png" })) {
    await measure(
      `level, ${side}x${side} to ${kind}`,
      `reprise level map${side}.tmx -o ${output}`,
      output,
    );
  }
}
await measure(
  "a build that embeds the 1000x1000 level",
  'sed -i "s/VERSION 1/LEVELS map1000.tmx/" CMakeLists.txt && cmake --build build',
);
