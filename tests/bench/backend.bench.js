// Opening rooms through the API, and reading an event of many matches.
import { makeToken, openRoom } from "../server/backend.js";
import { databaseOf, sqlite, tally } from "../server/fixtures.js";
import { startBots } from "../support/bots.js";
import { startServer } from "../support/programs.js";
import { cpuSeconds, median, residentKiB } from "./measure.js";

const [ROOMS, AT_ONCE, MATCHES] = [2000, 100, 10_000];

async function milliseconds(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

async function typical(action) {
  const times = [];
  for (let i = 0; i < 21; i++) times.push(await milliseconds(action));
  return `${median(times).toFixed(1)} ms`;
}

const server = await startServer({ args: [...tally(), "--max-per-address", 0] });
const { pid } = server.child;
const token = await makeToken(server.home);
const open = () => openRoom(server, token, { reserved: ["a", "b"], best_of: 3, event: "cup" });

const { code } = await open();
await startBots(server.address, [
  "tally",
  "--join",
  code,
  "--players",
  2,
  "--names",
  "a,b",
  ...tally(),
]).summary();
await sqlite(
  databaseOf(server.home),
  `INSERT INTO matches (key, id, edition, dated, size, ticks, object, event)
   SELECT key + value, value, edition, dated, size, ticks, object, event FROM matches, generate_series(1, ${MATCHES - 1})`,
);
const standings = () => server.json("/api/events/cup");
console.log(
  `Standings of ${MATCHES} matches: ${(await milliseconds(standings)).toFixed(0)} ms, and then ${await typical(standings)}`,
);
console.log(`Opening one room: ${await typical(open)}`);

const [cpu, memory] = [cpuSeconds(pid), residentKiB(pid)];
const openMany = async () => {
  for (let i = 0; i < ROOMS / AT_ONCE; i++) await open();
};
const time = await milliseconds(() => Promise.all(Array.from({ length: AT_ONCE }, openMany)));
const each = `${((1e6 * (cpuSeconds(pid) - cpu)) / ROOMS).toFixed(0)} µs of CPU and ${((residentKiB(pid) - memory) / ROOMS).toFixed(1)} KiB each`;
console.log(
  `Opening ${ROOMS}, ${AT_ONCE} at a time: ${((1000 * ROOMS) / time).toFixed(0)} a second, ${each}`,
);
await server.stop();
