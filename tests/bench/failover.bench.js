// How long play stands still, and how far it goes back, when a host is killed or stopped.
import { setTimeout as sleep } from "node:timers/promises";
import { connected, startNode, startThreeNats } from "../cluster/nodes.js";
import { matchWhen, watch } from "../server/fixtures.js";
import { startBots } from "../support/bots.js";
import { until } from "../support/programs.js";
import { median } from "./measure.js";

const MATCHES = Number(process.env.BENCH_MATCHES ?? 25);
const PLAYED_SECONDS = Number(process.env.BENCH_SECONDS ?? 5);
const TICK_MS = 1000 / 60;
/** From when a player is given a match until its first tick. */
const START_DELAY_MS = 500;

/** For each match, when its tick 0 would have been, by its promptest delivery over two seconds. */
async function readClocks(web, ids) {
  return Promise.all(
    ids.map(async (id) => {
      const spectator = await watch(web, id);
      let zero = Infinity;
      spectator.socket.on("data", () => {
        zero = Math.min(zero, performance.now() - spectator.ticks.at(-1) * TICK_MS);
      });
      await sleep(2000);
      spectator.socket.destroy();
      return zero;
    }),
  );
}

const describe = (times) =>
  `${median(times).toFixed(0)} ms (median), ${Math.max(...times).toFixed(0)} ms (worst)`;

async function measure(url, web, signal) {
  const [from, to] = await Promise.all([0, 1].map(() => startNode(url, "host")));
  await Promise.all([connected(from), connected(to)]);
  const names = Array.from({ length: 4 * MATCHES }, (_, i) => `${signal}${i}`);
  const words = `arena --players 4 --matches ${MATCHES} --option seconds=3600 --names ${names}`;
  const bots = startBots(from.address, words);
  const starts = new Map();
  bots.child.stdout.on("data", (text) => {
    for (const [, id] of text.matchAll(/"match": "(\w+)"/g)) {
      starts.set(id, performance.now() + START_DELAY_MS);
    }
  });
  await until("all matches", () => starts.size === MATCHES);
  const ids = [...starts.keys()];
  await sleep(PLAYED_SECONDS * 1000);
  const before = await readClocks(web, ids);

  const stoppedAt = performance.now();
  await from.stop(signal);
  const lost = [];
  for (const id of ids) {
    const taken = new RegExp(`match ${id} waits for its players at tick (\\d+)`);
    const tick = Number((await until("the takeover", () => to.stderr.match(taken)))[1]);
    lost.push(Math.max(0, stoppedAt - starts.get(id) - tick * TICK_MS));
    await matchWhen(web, id, ({ ticks }) => ticks > tick + 30);
  }
  const after = await readClocks(web, ids);
  console.log(`  ${signal}`);
  console.log(
    `    play resumes after ${describe(ids.map((_, i) => after[i] - before[i] - lost[i]))}`,
  );
  console.log(`    and goes back      ${describe(lost)}`);
  await bots.stop();
  await to.stop();
}

const servers = await startThreeNats();
const url = servers.map((server) => server.url).join();
const web = await startNode(url, "web");
console.log(`A host with ${MATCHES} matches of 4 players, another host, and three NATS servers`);
for (const signal of ["SIGTERM", "SIGKILL"]) await measure(url, web, signal);
await Promise.all([web, ...servers].map((each) => each.stop()));
