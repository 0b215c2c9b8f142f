// The commands on replays, and online play, on a usual match and on the longest and largest.
import assert from "node:assert/strict";
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, scratch, startServer, testGames } from "../support/programs.js";
import { cpuSeconds, residentKiB, timeCommand } from "./measure.js";

const home = scratch();

function time(label, line) {
  return timeCommand(
    `  ${label}`,
    join(build, "bin/reprise"),
    [...line.split(" "), "--games", testGames],
    { cwd: home, env: { ...process.env, XDG_DATA_HOME: home } },
  );
}

for (const [label, setup] of [
  ["One minute", "arena --players 2 --option seconds=60"],
  ["One hour", "arena --players 2 --option seconds=3600"],
  ["Ten hours", "arena --players 2 --option seconds=36000"],
  ["128 seats, ten minutes", "arena --players 128 --option seconds=600"],
  ["1 MiB state, ten hours", "vast --option seconds=36000"],
]) {
  console.log(label);
  await time("simulate", `simulate ${setup} --seed 1 -o match.rpl`);
  console.log(`  ${(statSync(join(home, "match.rpl")).size / 1e6).toFixed(2)} MB`);
  await time("verify", "verify match.rpl");
  await time("info", "info match.rpl --json");
  writeFileSync(join(home, "seat.txt"), await time("inputs", "inputs match.rpl --seat 1"));
  await time("simulate from that script", `simulate ${setup} --inputs seat.txt -o again.rpl`);
}

const ONLINE_SECONDS = 10;
for (const [label, setup] of [
  ["4 seats", "arena --players 4"],
  ["32 seats", "arena --players 32"],
  ["128 seats", "arena --players 128"],
  ["1 MiB state, 4 seats", "vast --players 4"],
]) {
  console.log(`Online for ${ONLINE_SECONDS} s, ${label}`);
  const server = await startServer({ args: ["--max-per-address", 0] });
  const { pid } = server.child;
  const before = cpuSeconds(pid);
  const words = `${setup} --option seconds=${ONLINE_SECONDS} --server ${server.address} --json`;
  const lines = await time("bots, all in one process", `bots ${words}`);
  const summary = JSON.parse(lines.trim().split("\n").at(-1));
  assert.deepEqual([summary.finished.length, summary.desyncs, summary.reconnects], [1, 0, 0]);
  console.log(
    `  the server took ${(cpuSeconds(pid) - before).toFixed(2)} s of CPU and ` +
      `${Math.round(residentKiB(pid) / 1024)} MiB; ` +
      `${summary.presses_late} of ${summary.presses_sent} presses were late`,
  );
  await server.stop();
}
