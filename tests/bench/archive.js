// An archive of a million matches. Making it takes some minutes, so it is kept in build/bench-data/.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build, source } from "../support/programs.js";

/** Makes `folder`/server.db with `count` made-up matches of tally, and gives its path. */
export function populate(folder, count) {
  execFileSync(join(build, "tests/server/populate"), [folder, `${count}`]);
  return join(folder, "server.db");
}

/** The path of the database. Change only a copy of it. */
export function millionMatches() {
  const recipe = createHash("sha1").update(readFileSync(join(source, "tests/server/population.c")));
  for (const name of readdirSync(join(source, "migrations"))) {
    recipe.update(readFileSync(join(source, "migrations", name)));
  }
  const data = join(build, "bench-data");
  const [folder, draft] = [join(data, recipe.digest("hex")), join(data, "draft")];
  if (!existsSync(folder)) {
    rmSync(data, { recursive: true, force: true });
    mkdirSync(draft, { recursive: true });
    populate(draft, 1000000);
    renameSync(draft, folder);
  }
  return join(folder, "server.db");
}
