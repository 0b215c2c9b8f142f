// A server with several hosts, each on its own port.
import assert from "node:assert/strict";
import { test } from "node:test";
import { startBots } from "../support/bots.js";
import { scratch, startServer, until } from "../support/programs.js";

const words = "arena --players 4 --matches 12 --spectators 1 --option seconds=12";

async function assertAllFinished(server, summary) {
  assert.equal(summary.finished.length, 12);
  for (const { id, state_hashes } of summary.finished) {
    const match = await server.json(`/api/matches/${id}`);
    assert.deepEqual([match.status, match.players.length], ["finished", 4]);
    assert.deepEqual(state_hashes, Array(5).fill(match.state_hash));
  }
}

async function liveMatches(server) {
  const running = async () => {
    const { matches } = await server.json("/api/matches?status=live");
    return matches.filter(({ ticks }) => ticks > 0).length === 12 && matches;
  };
  return (await until("twelve matches", running)).map(({ id }) => id).sort();
}

const args = ["--workers", 3];

test("restarted players find their seats on whichever host has them", async (t) => {
  const server = await startServer({ args });
  t.after(() => server.stop());
  const home = scratch();
  const first = startBots(server.address, words, { home });
  const ids = await liveMatches(server);
  await first.stop("SIGKILL");

  const summary = await startBots(server.address, words, { home }).summary();
  assert.deepEqual(summary.finished.map(({ id }) => id).sort(), ids);
  assert.equal(summary.reconnects, 0);
  await assertAllFinished(server, summary);
});

test("matches go on when the server restarts with fewer hosts", async (t) => {
  const before = await startServer({ args });
  const bots = startBots(before.address, words);
  await liveMatches(before);
  await before.stop("SIGKILL");
  const after = await startServer({ home: before.home, port: before.port, args: ["--workers", 2] });
  t.after(() => after.stop());
  await assertAllFinished(after, await bots.summary());
});
