// The pictures of links' previews: the time for one, and what a burst of them does to ticks.
import { setTimeout as sleep } from "node:timers/promises";
import { startBots } from "../support/bots.js";
import { startServer, until } from "../support/programs.js";
import { cpuSeconds, median, readMetrics } from "./measure.js";

const MATCHES = 600;
const AT_ONCE = 100;
const server = await startServer({ args: ["--max-per-address", 0] });

// A picture is kept once it is drawn, so each request is for a match of its own.
const names = ["--names", "Ada Lovelace,Grace,Ωμέγα,مرحبا"];
const short = startBots(server.address, [
  ...`arena --matches 50 --players 4 --option seconds=1 --seconds 600`.split(" "),
  ...names,
]);
const started = () => [...short.stdout.matchAll(/"match": "(\w+)"/g)].map(([, id]) => id);
await until("the matches", () => started().length >= MATCHES);
await short.stop();
const ids = started();

async function timeOf(id) {
  const start = performance.now();
  const response = await fetch(`${server.url}/matches/${id}.png`);
  const { byteLength: size } = await response.arrayBuffer();
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return { ms: performance.now() - start, size };
}

async function oneByOne(label, some) {
  const [before, results] = [cpuSeconds(server.child.pid), []];
  for (const id of some) results.push(await timeOf(id));
  const cpu = (1000 * (cpuSeconds(server.child.pid) - before)) / some.length;
  const times = results.map(({ ms }) => ms);
  const spread = `median ${median(times).toFixed(1)} ms, at most ${Math.max(...times).toFixed(1)} ms`;
  console.log(`${label}: ${spread}; ${cpu.toFixed(2)} ms of CPU; ${results[0].size >> 10} KiB`);
}

const first = ids.splice(0, 100);
await oneByOne("A new picture", first);
await oneByOne("The same again", first);

async function lateness(label, meanwhile) {
  const before = await readMetrics(server);
  await meanwhile();
  const after = await readMetrics(server);
  const gain = (name) =>
    after[`tick_lateness_seconds_${name}`] - before[`tick_lateness_seconds_${name}`];
  const late = 1 - gain('bucket{le="0.002"}') / gain("count");
  const mean = ((1000 * gain("sum")) / gain("count")).toFixed(2);
  console.log(`Ticks ${label}: ${mean} ms late on average, ${(100 * late).toFixed(1)}% over 2 ms`);
}

const long = startBots(server.address, "arena --matches 10 --players 2 --option seconds=600");
await long.match();
await sleep(2000);
await lateness("with no requests", () => sleep(3000));
await lateness(`during ${ids.length} pictures, ${AT_ONCE} at once`, () =>
  Promise.all(
    Array.from({ length: AT_ONCE }, async () => {
      while (ids.length) await timeOf(ids.pop());
    }),
  ),
);
await Promise.all([long.stop(), server.stop()]);
