// The share of a core that the real window takes, under Xvfb with the software renderer.
import { setTimeout as sleep } from "node:timers/promises";
import { openWindow, startDisplay } from "../desktop/window.js";
import { startServer } from "../support/programs.js";
import { cpuSeconds } from "./measure.js";

const SECONDS = 8;

async function report(label, app) {
  await sleep(1000);
  const before = cpuSeconds(app.child.pid);
  await sleep(SECONDS * 1000);
  const percent = ((cpuSeconds(app.child.pid) - before) / SECONDS) * 100;
  console.log(`${label.padEnd(36)} ${percent.toFixed(2).padStart(6)}% of a core`);
}

const [display, server] = await Promise.all([startDisplay("1152x720"), startServer()]);
const menus = await openWindow(display, ["--server", server.address]);
await sleep(4000); // The notice about the GPU goes.
await report("Idle in the main menu", menus);
await menus.press("Down Return");
await menus.shows("Lobby (0)");
await report("Idle in the lobby, connected", menus);
await menus.quit();

const game = await openWindow(display, ["play", "heights"]);
await game.shows("Heights");
await report("Playing Heights, 1152x720", game);
await game.press("Escape");
await report("Paused", game);
await game.quit();
await Promise.all([display.stop(), server.stop()]);
