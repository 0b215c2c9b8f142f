// A server that cannot save for a while.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import test from "node:test";
import { launch, scratch, until } from "../support/programs.js";
import {
  assertVerifies,
  databaseOf,
  download,
  matchWhen,
  metric,
  play,
  serve,
  serveUnder,
  watch,
} from "./fixtures.js";

/** Plays a match to its end while the server cannot save. `block` gives the way to unblock. */
async function assertOutlasts(t, server, block, cause) {
  const bots = play(t, server, "arena --players 8 --option seconds=5");
  const id = await bots.match();
  await matchWhen(server, id, () => true);
  const watcher = await watch(server, id);
  const unblock = await block();
  const health = await until("trouble", async () => (await server.json("/healthz")).error);
  assert.match(health, cause);
  const refused = await until("a new match to be refused", async () => {
    const run = await play(t, server, "tally --option ticks=5").exited;
    return run.status && run;
  });
  assert.match(refused.stderr, cause);
  await until(
    "the match to be played out",
    async () => (await metric(server, "write_lag_seconds")) > 6,
  );
  assert.equal((await server.json(`/api/matches/${id}`)).status, "live");
  assert.ok(watcher.ticks.at(-1) < 300);

  await unblock();
  const { finished } = await bots.summary();
  const match = await matchWhen(server, id, ({ status }) => status === "finished");
  await watcher.ended;
  assert.equal(finished[0].state_hashes[0], match.state_hash);
  assert.deepEqual(watcher.bytes(), await download(server, id));
  await assertVerifies(watcher.bytes());
  assert.deepEqual(await server.json("/healthz"), { status: "ok" });
  await play(t, server, "tally --option ticks=5").summary();
}

test("a lock held by another program loses nothing", async (t) => {
  const server = await serve(t);
  const lock = async () => {
    const holder = launch("sqlite3", [databaseOf(server.home)]);
    holder.child.stdin.write(".timeout 60000\nBEGIN IMMEDIATE;\n");
    return () => holder.child.stdin.end();
  };
  await assertOutlasts(t, server, lock, /locked/);
});

const canMount =
  spawnSync("unshare", ["-Urm", "mount", "-t", "tmpfs", "none", scratch()]).status === 0;

test("a full disk loses nothing", { skip: !canMount && "needs user namespaces" }, async (t) => {
  // The server gets a small disk of its own, in a mount namespace that ends with it.
  const disk = scratch();
  const script = 'mount -t tmpfs -o size=48m none "$0" && exec "$@"';
  const server = await serveUnder(t, ["unshare", "-Urm", "sh", "-c", script, disk], disk);
  const filler = `/proc/${server.child.pid}/root${disk}/filler`;
  const fill = () => {
    assert.throws(() => writeFileSync(filler, Buffer.alloc(48 << 20)), /ENOSPC/);
    return () => rmSync(filler);
  };
  await assertOutlasts(t, server, fill, /disk is full/);
});
