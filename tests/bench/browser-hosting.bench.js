// What a player costs the server over WebRTC, beside one over the WebSocket. One Chromium page runs
// BENCH_PLAYERS real clients, with no picture, in rooms of four. Each changes an input six times a
// second. With so few, a round's fixed cost is a large share: compare the two, and see `hosting`.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { ADDRESS, enterNamespace } from "../links/namespace.js";
import { launchBrowser, openPage } from "../support/browser.js";
import { startServer, until } from "../support/programs.js";
import { cpuSeconds, readMetrics, residentKiB } from "./measure.js";

assert.ok(enterNamespace(), "this system allows no network namespaces");

const seconds = Number(process.env.BENCH_SECONDS ?? 15);
const players = Number(process.env.BENCH_PLAYERS ?? 100);

/** Runs in the page. */
async function play(count) {
  const [{ getBuild, getGames }, { Build }, { Client }, { getOnlineModule }] = await Promise.all(
    ["api", "build", "client", "room-api"].map((name) => import(`/static/${name}.js`)),
  );
  const game = (await getGames()).games.find(({ name }) => name === "arena");
  const [module, online] = await Promise.all([getBuild(game.build), getOnlineModule()]);
  const all = [];
  window.transports = () => [...new Set(all.map(({ client }) => client.transport))];
  setInterval(() => {
    for (const player of all) {
      player.held ^= Math.random() < 6 / 62.5;
      player.build.control(player.fire, player.held);
      player.client.run(performance.now());
    }
  }, 16);
  while (all.length < count) {
    const build = await Build.open(module);
    const client = await Client.open(
      online.module,
      build,
      crypto.getRandomValues(new Uint8Array(32)),
    );
    const wish = { kind: "quick", code: "", mode: 0, seats: 4, matchOptions: [9999] };
    client.join({ ...wish, name: `player ${all.length}`, seatOptions: [] });
    all.push({ build, client, fire: build.game.controls.findIndex(({ name }) => name === "fire") });
    while (!client.status().room) await new Promise((resolve) => setTimeout(resolve, 20));
    client.ask("set_ready", true);
  }
}

async function measure(browser, transport) {
  const args = ["--bind", ADDRESS, "--metrics-from", ADDRESS, "--max-per-address", 0];
  const server = await startServer({ args });
  const { pid } = server.child;
  const page = await openPage(browser, `${server.url}/play`, { webrtc: transport === "webrtc" });
  const idleKiB = residentKiB(pid);
  await page.evaluate(play, players);
  const isCarried = async () => `${await page.evaluate("transports()")}` === transport;
  await until(`every link to be a ${transport}`, isCarried);
  await sleep(8000);
  const [before, cpuBefore] = [await readMetrics(server), cpuSeconds(pid)];
  await sleep(seconds * 1000);
  const [cpu, after] = [cpuSeconds(pid) - cpuBefore, await readMetrics(server)];
  assert.deepEqual([before.players, after.players, await isCarried()], [players, players, true]);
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
