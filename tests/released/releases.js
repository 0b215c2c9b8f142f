// What earlier releases left their users with. A folder here never changes once it is released.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { build, source } from "../support/programs.js";

const here = join(source, "tests/released");

export const releases = readdirSync(here)
  .filter((name) => /^\d/.test(name))
  .map((name) => ({ name, path: (file) => join(here, name, file) }));

/** The arguments that install the game Beacon, as today's headers build it. */
export const todaysBeacon = ["--games", join(build, "tests/released/games")];
