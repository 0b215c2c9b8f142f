// node compare_wasm.mjs GAME.wasm FOLDER
//
// Plays the game's replays in the folder as a browser would, and fails unless every hash that the
// native build recorded is met.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Build } from "../../../web/js/build.js";

const [wasm, folder] = process.argv.slice(2);
const module = await WebAssembly.compile(readFileSync(wasm));
const { game } = await Build.open(module);
const names = readdirSync(folder).filter((name) => name.startsWith(game.name));
if (names.length === 0) throw new Error(`${folder} has no replay of ${game.name}`);

for (const name of names) {
  const build = await Build.open(module);
  build.feed(readFileSync(join(folder, name)));
  build.seek(Infinity);
  const { tick, state_hash, fault } = build.match() ?? { fault: build.error() };
  if (fault) {
    console.error(`${name}: WebAssembly plays it differently: ${fault}`);
    console.error(
      "Likely causes: a C library function such as sinf or qsort in the rules; long, size_t or",
      "long double; two random numbers drawn in one expression; a float too large for its integer.",
    );
    process.exit(1);
  }
  console.log(`${name}: ${state_hash} at tick ${tick}, as in the native build`);
}
