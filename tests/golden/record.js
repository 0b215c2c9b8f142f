// Records golden replays for each rules version in games.js that has none yet. Those of a released
// version are never recorded again.
//
//     ./dev build && node tests/golden/record.js
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { build } from "../support/programs.js";
import { games, replayFolderOf } from "./games.js";

for (const game of games.filter((each) => !existsSync(replayFolderOf(each)))) {
  const args = ["check", game.name, "--games", game.modules, "--keep", replayFolderOf(game)];
  execFileSync(join(build, "bin/reprise"), args, { stdio: "inherit" });
}
