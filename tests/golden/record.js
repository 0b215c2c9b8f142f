// Records the golden replays afresh, after a change to a game's rules that was meant:
//
//     ./dev build && node tests/golden/record.js
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "../support/programs.js";
import { games, replayFolder } from "./games.js";

rmSync(replayFolder, { recursive: true, force: true });
for (const { name, modules } of games) {
  const args = ["check", name, "--games", modules, "--keep", replayFolder];
  execFileSync(join(build, "bin/reprise"), args, { stdio: "inherit" });
}
