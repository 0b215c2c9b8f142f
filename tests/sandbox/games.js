// The sandboxed test game, and its edited builds.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { build, reprise, scratch } from "../support/programs.js";

export const folderOf = (edit) => join(build, "tests/sandbox", edit ? `games-${edit}` : "games");
export const games = ["--games", folderOf()];

export function wasmPath(edit) {
  const name = readdirSync(folderOf(edit)).find((file) => file.endsWith(".wasm"));
  return join(folderOf(edit), name);
}

/** Plays a match between two bots, and adds the `path` of its replay to the outcome. */
export async function simulate(...options) {
  const path = join(scratch(), "match.rpl");
  const words = ["simulate", "ordinary", ...games, "--players", 2, "--seed", 5, "-o", path];
  return { ...(await reprise([...words, ...options.flatMap((each) => ["--option", each])])), path };
}
