// The games that have golden replays: each one's folder, and where its modules are built.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { build, source, testGames } from "../support/programs.js";

const bundled = join(build, "lib/reprise/games");

export const games = [
  { name: "heights", version: 1, folder: "common/games/heights", modules: bundled },
  { name: "caverns", version: 1, folder: "common/games/caverns", modules: bundled },
  { name: "lines", version: 1, folder: "common/games/lines", modules: bundled },
  { name: "orbit", version: 1, folder: "tests/games/orbit", modules: testGames },
];

export const replayFolderOf = ({ name, version }) =>
  join(source, `tests/golden/replays/${name}-${version}`);

/** What a test's own player needs of common/sys: to read files, and to run sandboxed rules. */
const inSys = (...names) => names.map((name) => join(source, `common/sys/${name}.c`));
export const fileSources = inSys("file", "bundle", "linux/file_system");
export const engineSources = inSys("native_engine", "linux/guard_pages");

/** The paths in a folder whose names match. */
export function filesIn(folder, pattern) {
  return readdirSync(folder)
    .filter((name) => pattern.test(name))
    .sort()
    .map((name) => join(folder, name));
}
