// What a sandboxed game costs: Shove, on Box2D, with 100 bodies and 4 MiB declared.
import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { buildGame, openBuild, run, shove } from "../libraries/games.js";
import { startBots } from "../support/bots.js";
import { launchBrowser } from "../support/browser.js";
import { build, output, scratch, startServer, until } from "../support/programs.js";
import { median, readMetrics, residentKiB } from "./measure.js";

const MATCHES = 250;
const KEYFRAME_SPACING = 256;
const folder = await buildGame(shove);
const games = join(folder, "games");
const setup = ["shove", "--games", games, "--option", "crates=96", "--option", "seconds=600"];

async function measureTicks() {
  await run("cmake", "--build", folder, "-t", "shove-native");
  const costsOf = async (module) =>
    JSON.parse(await run(join(build, "tests/libraries/costs"), join(folder, module)));
  const rounds = [];
  while (rounds.length < 3)
    rounds.push([await costsOf("games/shove-1.so"), await costsOf("native/shove.so")]);
  const of = (figure) => median(rounds.map((round) => figure(...round)));
  const ratio = of((ours, native) => ours.tick / native.tick).toFixed(2);
  console.log(`a tick: ${of(({ tick }) => tick)} µs, ${ratio}× the same sources built natively`);
  console.log(`a copy: ${of(({ copy }) => copy)} µs, and a hash: ${of(({ hash }) => hash)} µs`);
}

/** Seeking back to 10 ticks after a keyframe is a rollback's work: a copy, and those ticks. */
async function measureRollback(server) {
  const replay = join(scratch(), "a.rpl");
  await output("simulate", ...setup, "--players", 4, "--seed", 1, "--ticks", 3000, "-o", replay);
  const browser = await launchBrowser();
  const page = await openBuild(browser, server, join(games, "shove-1.wasm"), replay);
  const times = await page.evaluate((spacing) => {
    window.build.seek(Infinity);
    return Array.from({ length: 200 }, (_, i) => {
      const start = performance.now();
      window.build.seek((10 - (i % 10)) * spacing + 10);
      return performance.now() - start;
    });
  }, KEYFRAME_SPACING);
  await browser.close();
  console.log(`a 10-tick rollback in Chromium: ${median(times).toFixed(1)} ms`);
}

/** A restarted program gets its seat back, from a snapshot. */
async function measureJoin(server) {
  const home = scratch();
  const play = () => startBots(server.address, [...setup, "--names", "a,b"], { home });
  const first = play();
  const id = await first.match();
  await sleep(5000);
  await first.stop("SIGKILL");
  const start = performance.now();
  const second = play();
  assert.equal(await second.match(), id);
  const time = Math.round(performance.now() - start);
  console.log(`joining in mid-match, from the program's start: ${time} ms`);
  await second.stop("SIGKILL");
}

async function measureMemory(server) {
  const idle = residentKiB(server.child.pid);
  const bots = startBots(server.address, [...setup, "--matches", MATCHES, "--seconds", 600]);
  await until("every match", async () => {
    assert.ok(!bots.status, bots.stderr);
    return (await readMetrics(server)).matches >= MATCHES;
  });
  await sleep(5000);
  const each = (residentKiB(server.child.pid) - idle) / MATCHES;
  console.log(`${MATCHES} matches on one server: ${Math.round(each)} KiB each`);
  await bots.stop("SIGKILL");
}

await measureTicks();
for (const measure of [measureRollback, measureJoin, measureMemory]) {
  const server = await startServer({ args: ["--games", games, "--max-per-address", 0] });
  await measure(server);
  await server.stop("SIGKILL");
}
