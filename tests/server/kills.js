// Kills a server again and again under load, and holds it to its promises after each restart.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { testGames, until } from "../support/programs.js";
import {
  admin,
  databaseOf,
  download,
  matchWhen,
  play,
  serve,
  sqlite,
  tally,
  watch,
} from "./fixtures.js";

/** Gives, for each kill, how many seconds of a live match were lost. */
export async function killRepeatedly(t, kills) {
  const args = ["--max-per-address", 0];
  let server = await serve(t, { args });
  const { home, port } = server;
  const id = await play(
    t,
    server,
    "arena --players 4 --option seconds=80000 --spectators 1",
  ).match();
  const batches = [];
  const ended = new Map();
  const losses = [];
  for (let kill = 0, restored = 0; kill < kills; kill++) {
    await matchWhen(server, id, (match) => match.ticks > restored);
    const watcher = await watch(server, id);
    // No tick is shown before it is played, so each sighting bounds the match's clock from below.
    let tickZeroAt = Infinity;
    watcher.socket.on("data", () => {
      if (!watcher.ticks.length) return;
      tickZeroAt = Math.min(tickZeroAt, performance.now() - (watcher.ticks.at(-1) * 1000) / 60);
    });
    batches.push(play(t, server, "tally --players 2 --matches 8 --option ticks=45"));
    // Until its first commit, all of a match is within the half second that a crash may cost.
    const stored = "SELECT (SELECT count(*) FROM live) + (SELECT count(*) FROM matches)";
    const wanted = 1 + 8 * batches.length;
    await until(
      "more matches",
      async () => Number(await sqlite(databaseOf(home), stored)) >= wanted,
    );
    await until("their players", () => batches.at(-1).stdout.split("\n").length > 8);
    await until("news", () => watcher.ticks.length > 3);
    await sleep((kill * 7919) % 1000);
    for (const match of (await server.json("/api/matches?status=finished&limit=200")).matches) {
      ended.set(match.id, match);
    }
    const killedAt = performance.now();
    await server.stop("SIGKILL");
    await watcher.ended;

    // On another port, no player can return and move the match on before it has been looked at.
    const aside = await serve(t, { home, args });
    const match = await aside.json(`/api/matches/${id}`);
    const seen = watcher.bytes();
    assert.equal(match.status, "live");
    assert.ok(match.ticks >= watcher.ticks.at(-1));
    assert.deepEqual((await download(aside, id)).subarray(0, seen.length), seen);
    restored = match.ticks;
    losses.push((killedAt - tickZeroAt) / 1000 - restored / 60);
    await aside.stop("SIGKILL");
    server = await serve(t, { home, port, args });
  }

  for (const batch of batches) assert.equal((await batch.summary()).finished.length, 8);
  for (const match of ended.values()) {
    assert.deepEqual(await server.json(`/api/matches/${match.id}`), match);
  }
  const verified = await admin(home, "verify", ...tally(), "--games", testGames);
  assert.match(verified.stdout, new RegExp(`^${kills * 8} ok, 0 different, 0 skipped`));
  assert.equal(await sqlite(databaseOf(home), "PRAGMA integrity_check"), "ok");
  return losses;
}
