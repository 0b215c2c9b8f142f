// A server on a small disk.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { appendFileSync, rmSync, statfsSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { build, launch, scratch, succeed, until } from "../support/programs.js";
import { matchWhen, metric, play, saved, serveUnder, simulate, upload } from "./fixtures.js";

const MIB = 1 << 20;
const canMount =
  spawnSync("unshare", ["-Urm", "mount", "-t", "tmpfs", "none", scratch()]).status === 0;
const options = { skip: !canMount && "needs user namespaces" };

/** A disk of 48 MiB, in a mount namespace that lasts as long as test `t`. */
async function smallDisk(t) {
  const folder = scratch();
  const script = 'mount -t tmpfs -o size=48m none "$0" && echo mounted && exec cat';
  const holder = launch("unshare", ["-Urm", "sh", "-c", script, folder]);
  t.after(() => holder.stop());
  await until("the disk", () => holder.stdout);
  const enter = ["-t", holder.child.pid, "-U", "-m", "--preserve-credentials"];
  const outside = `/proc/${holder.child.pid}/root${folder}`;
  const filler = join(outside, "filler");
  const free = () => statfsSync(outside).bavail * statfsSync(outside).bsize;
  const program = [join(build, "bin/reprise-server"), "--db", join(folder, "server.db")];
  return {
    free,
    serve: () => serveUnder(t, ["nsenter", ...enter], folder),
    admin: (...words) => succeed(launch("nsenter", [...enter, ...program, ...words]).exited),
    leave: (size) => appendFileSync(filler, Buffer.alloc(Math.round(free() - size))),
    fill: () => assert.throws(() => appendFileSync(filler, Buffer.alloc(48 * MIB)), /ENOSPC/),
    empty: () => rmSync(filler),
  };
}

const taps = saved(
  Array.from({ length: 100000 }, (_, i) => `${2 * i} tap\n${2 * i + 1}\n`).join(""),
);
const large = async (seed) =>
  (await simulate("tally", "--seed", seed, "--option", "ticks=200000", "--inputs", taps)).bytes;

test("as a disk fills, uploads stop, then new matches, and play is saved", options, async (t) => {
  const disk = await smallDisk(t);
  const server = await disk.serve();
  const running = await play(t, server, "tally --option ticks=600000").match();
  let seed = 1;
  assert.equal((await upload(server, await large(seed))).status, 201);
  disk.leave(12.3 * MIB);
  let answer;
  do answer = await upload(server, await large(++seed));
  while (answer.status === 201 && seed < 20);
  assert.equal(answer.status, 507);
  assert.match(answer.body.error, /no more room for uploads/);
  assert.ok(disk.free() > 10 * MIB);
  await play(t, server, "tally --names ada --option ticks=5").summary();

  disk.leave(4 * MIB);
  assert.match((await server.json("/healthz")).error, /disk is full/);
  const refused = await play(t, server, "tally --names newcomer").exited;
  assert.match(refused.stderr, /disk is full/);
  const { ticks } = await server.json(`/api/matches/${running}`);
  await matchWhen(server, running, (match) => match.ticks > ticks + 30);
  assert.equal(await metric(server, "failed_commits_total"), 0);
  disk.empty();
  assert.deepEqual(await server.json("/healthz"), { status: "ok" });
});

test("on a disk that is full to the last byte, removing and stopping work", options, async (t) => {
  const disk = await smallDisk(t);
  const server = await disk.serve();
  const ids = [];
  for (const seed of [1, 2, 3]) ids.push((await upload(server, await large(seed))).body.id);
  const running = await play(t, server, "tally --option ticks=600000").match();
  const { ticks } = await matchWhen(server, running, (match) => match.ticks > 0);
  disk.fill();
  await until("commits to fail", async () => (await metric(server, "write_lag_seconds")) > 1);
  const stopped = await server.stop();
  assert.equal(stopped.status, 0, stopped.stderr);

  disk.fill();
  assert.match(await disk.admin("delete", ids[0]), /deleted/);
  disk.fill();
  const restarted = await disk.serve();
  disk.fill();
  assert.match(await disk.admin("delete", ids[1]), /deleted/);
  await matchWhen(restarted, running, (match) => match.ticks >= ticks + 50);
  await restarted.stop("SIGKILL");
  disk.fill();
  assert.match(await disk.admin("prune", "--older-than", 0), /pruned: 1 match/);
});
