// What a player costs the server over WebRTC, beside one over the WebSocket. One Chromium page runs
// BENCH_PLAYERS real clients, with no picture, in rooms of four. Each changes an input six times a
// second. With so few, a round's fixed cost is a large share: compare the two, and see `hosting`.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { ADDRESS, enterNamespace } from "../links/namespace.js";
import { startCrowd } from "../links/players.js";
import { launchBrowser } from "../support/browser.js";
import { startServer } from "../support/programs.js";
import { cpuSeconds, readMetrics, residentKiB } from "./measure.js";

assert.ok(enterNamespace(), "this system allows no network namespaces");

const seconds = Number(process.env.BENCH_SECONDS ?? 15);
const players = Number(process.env.BENCH_PLAYERS ?? 40); // A page can have about 120 memories.

async function measure(browser, transport) {
  const args = ["--bind", ADDRESS, "--metrics-from", ADDRESS, "--max-per-address", 0];
  const server = await startServer({ args });
  const { pid } = server.child;
  const idleKiB = residentKiB(pid);
  const page = await startCrowd(browser, server.url, players, transport);
  await sleep(8000);
  const [before, cpuBefore] = [await readMetrics(server), cpuSeconds(pid)];
  await sleep(seconds * 1000);
  const [cpu, after] = [cpuSeconds(pid) - cpuBefore, await readMetrics(server)];
  assert.deepEqual(
    [before.players, after.players, await page.isCarried()],
    [players, players, true],
  );
  const each = (total) => total / players / seconds;
  console.log(
    `${transport}: ${each(cpu * 1000).toFixed(3)} CPU ms per player-second,` +
      ` ${((residentKiB(pid) - idleKiB) / players).toFixed(1)} KiB per player,` +
      ` ${each(after.inputs_total - before.inputs_total).toFixed(1)} inputs per player-second`,
  );
  await page.close();
  await server.stop();
}

const browser = await launchBrowser();
for (const transport of ["webrtc", "websocket"]) await measure(browser, transport);
await browser.close();
