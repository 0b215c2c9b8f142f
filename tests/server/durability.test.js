import assert from "node:assert/strict";
import test from "node:test";
import { reprise } from "../support/programs.js";
import {
  assertVerifies,
  databaseOf,
  download,
  matchWhen,
  play,
  saved,
  serve,
  sqlite,
  tally,
  taps,
  watch,
} from "./fixtures.js";
import { killRepeatedly } from "./kills.js";

const isFinished = (match) => match.status === "finished";

test("kill -9 loses no saved match and nothing seen, and live matches go on", async (t) => {
  t.diagnostic(`seconds lost: ${(await killRepeatedly(t, 3)).map((loss) => loss.toFixed(2))}`);
});

test("a stop is a pause: players and spectators go on to the same end", async (t) => {
  const server = await serve(t);
  const bots = play(t, server, "arena --players 2 --option seconds=3 --spectators 1");
  const id = await bots.match();
  await matchWhen(server, id, (match) => match.ticks > 20);
  const watcher = await watch(server, id);
  assert.equal((await server.stop()).status, 0, server.stderr);
  await watcher.ended;
  assert.equal(watcher.code, 1001);

  const restarted = await serve(t, { home: server.home, port: server.port });
  const { finished, desyncs } = await bots.summary();
  const match = await matchWhen(restarted, id, isFinished);
  assert.deepEqual([finished[0].state_hashes, desyncs], [Array(3).fill(match.state_hash), 0]);
  await assertVerifies(await download(restarted, id));
});

test("a result is durable at once, and hidden for its delay even after kill -9", async (t) => {
  const server = await serve(t);
  const bots = play(t, server, `tally --delay 3600 --inputs ${taps(20, 30)}`);
  const id = await bots.match();
  await bots.summary();
  await server.stop("SIGKILL");
  assert.equal(await sqlite(databaseOf(server.home), "SELECT ending ->> 'score' FROM live"), "2");

  const restarted = await serve(t, { home: server.home });
  const csv = await (await fetch(`${restarted.url}/api/matches.csv?game=tally`)).text();
  assert.match(csv, new RegExp(`${id},tally,1,most,live,online,true,[^,]+,0,60,0,"[^"]+",0\r\n$`));
  assert.deepEqual((await restarted.json("/api/leaderboard?game=tally")).entries, []);
  const info = await reprise(["info", saved(await download(restarted, id)), ...tally()]);
  assert.match(info.stderr, /truncated at tick 0/);
});

test("a match whose version is gone is interrupted, and plays as far as it goes", async (t) => {
  const server = await serve(t);
  const id = await play(t, server, "tally --option ticks=600000").match();
  const { ticks } = await matchWhen(server, id, (match) => match.ticks > 30);
  await server.stop("SIGKILL");
  const upgraded = await serve(t, { home: server.home, games: tally("second_version") });
  const match = await upgraded.json(`/api/matches/${id}`);
  assert.ok(match.status === "interrupted" && match.ticks >= ticks);
  assert.deepEqual((await upgraded.json("/api/matches?status=live")).matches, []);
  await assertVerifies(await download(upgraded, id));
});

test("the archive never logs a private match's id", async (t) => {
  const server = await serve(t);
  const id = await play(t, server, "tally --private --option ticks=600000").match();
  await matchWhen(server, id, (match) => match.ticks > 0);
  await server.stop();
  for (const [build, event] of [
    ["first", "waits for its players"],
    ["second_version", "is interrupted"],
  ]) {
    const restarted = await serve(t, { home: server.home, games: tally(build) });
    const { stderr } = await restarted.stop();
    assert.ok(stderr.includes(`match ${id.slice(0, 4)}... ${event}`), stderr);
    assert.ok(!stderr.includes(id), stderr);
  }
});
