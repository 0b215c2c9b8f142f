// A replay in which players come and go. leavers.c tells its story.
import { join } from "node:path";
import { scratch, start, succeed } from "../support/programs.js";

export async function recordLeavers() {
  const path = join(scratch(), "leavers.rpl");
  await succeed(start("reprise-leavers", [path]).exited);
  return path;
}
