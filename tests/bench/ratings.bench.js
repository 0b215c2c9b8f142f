// Ratings for a million duels: working them out while a match is played, and reading them.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { admin, databaseOf, sqlite, tally } from "../server/fixtures.js";
import { startBots } from "../support/bots.js";
import { scratch, startServer, succeed, until } from "../support/programs.js";
import { cpuSeconds, readMetrics, residentKiB } from "./measure.js";

const MATCHES = Number(process.argv[2] ?? 1_000_000);
const PLAYERS = MATCHES / 10;
const BOARD = "game=tally&mode=most";

const home = scratch();
const serve = () => startServer({ home, args: [...tally(), "--max-per-address", 0] });

/** Stored matches with no outcomes, as an upgrade finds them. A hundredth are player 0's. */
async function populate() {
  await (await serve()).stop();
  const seat = (number, place) => `json_object('name', 'p' || ${number}, 'bot', json('false'),
    'score', 10, 'place', ${place}, 'team', 0, 'id', printf('%016d', ${number}))`;
  await sqlite(
    databaseOf(home),
    `PRAGMA journal_mode = OFF; PRAGMA cache_size = -500000;
     INSERT INTO players (id, name, folded, renamed, former_names, banned_until, link_code,
                          link_expires_at, stamp)
       SELECT printf('%016d', value), 'p' || value, 'p' || value, 0, '', 0, '', 0, 1
       FROM generate_series(0, ${PLAYERS});
     INSERT INTO devices SELECT id, randomblob(32), 0, 0 FROM players;
     INSERT INTO matches (key, id, edition, dated, size, ticks, digest, object)
       SELECT value, printf('m%012d', value), edition, 0, 0, 600, NULL, json_object(
         'id', printf('m%012d', value), 'game', 'tally', 'version', 1, 'mode', 'most',
         'options', json('{"ticks":90}'), 'status', 'finished',
         'started_at', strftime('%Y-%m-%dT%H:%M:%SZ', 1700000000 + value * 10, 'unixepoch'),
         'ticks', 600 + value * 7919 % 6000, 'tick_rate', 60, 'score', 10,
         'state_hash', '0123456789abcdef', 'stats', json('{"time":600}'),
         'players', json_array(${seat("first", 1)}, ${seat("second", 2)}), 'build', NULL,
         'source', 'online', 'ranked', json('true'), 'private', json('false'), 'delay', 0, 'spectators', 0)
       FROM (SELECT value, iif(value % 100, 2 * (value * 48271 % 2147483647 % ${PLAYERS / 2}), 0) AS first,
                    2 * (value * value % 1000003 % ${PLAYERS / 2}) + 1 AS second
             FROM generate_series(1, ${MATCHES})),
            (SELECT key AS edition FROM editions WHERE name = 'tally');
     INSERT INTO parts VALUES (${MATCHES}, 0, x'');
     INSERT INTO unrated VALUES (1, ${MATCHES});`,
  );
}

async function timeRebuild(label) {
  const began = performance.now();
  const server = await serve();
  const bots = startBots(server.address, [
    "tally",
    "--players",
    2,
    "--option",
    "ticks=600000",
    ...tally(),
  ]);
  const playing = bots.match().then(() => performance.now() - began);
  let lag = 0;
  const isReady = async () => {
    lag = Math.max(lag, (await readMetrics(server)).write_lag_seconds);
    await sleep(50);
    return (await server.json(`/api/ratings?${BOARD}`)).entries;
  };
  await until("the ratings", isReady, 600);
  const { pid } = server.child;
  const [seconds, cpu] = [(performance.now() - began) / 1000, cpuSeconds(pid)];
  console.log(
    `${label}: ${seconds.toFixed(1)} s, ${cpu.toFixed(1)} s of CPU, ${Math.round(residentKiB(pid) / 1024)} MiB resident`,
  );

  const startedAfter = await playing;
  const metrics = await readMetrics(server);
  const ticks = metrics.tick_lateness_seconds_count;
  const onTime = metrics['tick_lateness_seconds_bucket{le="0.004"}'];
  console.log(
    `  a match began ${startedAfter.toFixed(0)} ms after the start, and ${ticks - onTime} of its ${ticks} ticks were over 4 ms late`,
  );
  console.log(`  its oldest unsaved change was ${(lag * 1000).toFixed(0)} ms old at most`);
  await bots.stop();
  return server;
}

async function timeRequests(server, path, count = 300) {
  const before = cpuSeconds(server.child.pid);
  for (let i = 0; i < count; i++) assert.equal((await server.json(path)).error, undefined);
  const ms = ((cpuSeconds(server.child.pid) - before) * 1000) / count;
  console.log(`${path.padEnd(52)} ${ms.toFixed(2)} ms of CPU`);
}

console.log(`${MATCHES} duels of ${PLAYERS} players`);
await populate();
await (await timeRebuild("From the matches, as once after an upgrade")).stop();
const server = await timeRebuild("From the outcomes, as at each start");
await timeRequests(server, `/api/ratings?${BOARD}`);
await timeRequests(server, `/api/ratings?${BOARD}&around=p${PLAYERS / 2}`);
await timeRequests(server, "/api/players/p0");
await timeRequests(server, `/api/ratings/p0?${BOARD}`);

const before = cpuSeconds(server.child.pid);
await succeed(admin(home, "disqualify", "m000000000001"));
await server.json(`/api/ratings?${BOARD}`);
console.log(
  `Disqualifying the oldest: ${(cpuSeconds(server.child.pid) - before).toFixed(2)} s of CPU`,
);
await server.stop();
