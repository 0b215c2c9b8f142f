// How many presses land on their tick in real Chromium, with a round trip of 100 ms and 2% loss
// each way, over WebRTC and over the WebSocket. Each player changes an input about six times a
// second for BENCH_SECONDS: first in whole pages, and then with no picture, since a frame that comes
// late makes a press late on any link. It needs the packages vde-switch and vde-wirefilter, and /dev/net/tun.
import assert from "node:assert/strict";
import { existsSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { enterNamespace, shell } from "../links/namespace.js";
import {
  networkFigure,
  seatTwo,
  startCrowd,
  startMatch,
  tap,
  untilCarriedBy,
} from "../links/players.js";
import { launchBrowser } from "../support/browser.js";
import { build, launch, listening, scratch, testGames, until } from "../support/programs.js";
import { readMetrics } from "./measure.js";

assert.ok(enterNamespace(), "this system allows no network namespaces");

const seconds = Number(process.env.BENCH_SECONDS ?? 120);
const [PAGES_ADDRESS, SERVER_ADDRESS] = ["198.51.100.1", "198.51.100.2"];

/** Starts a server in a second namespace, at the far end of a slow and lossy wire. */
async function startDistantServer() {
  const hub = join(scratch(), "hub");
  launch("vde_switch", ["--hub", "--tap", "server", "--sock", hub]);
  await until("the hub", () => existsSync(join(hub, "ctl")));
  launch("wirefilter", ["-v", `${hub}:tap://pages`, "--delay", 50, "--loss", 2]);
  await until("the wire", () => /pages/.test(shell("ip link")));
  const { pid } = launch("unshare", ["-n", "cat"]).child;
  const networkOf = (process) => readlinkSync(`/proc/${process}/ns/net`);
  await until("the namespace", () => networkOf(pid) !== networkOf("self"));
  shell(`ip link set server netns ${pid}
    ip address add ${PAGES_ADDRESS}/24 dev pages
    ip link set pages addrgenmode none
    ip link set pages up
    ip route replace default dev pages
    nsenter -n -t ${pid} ip address add ${SERVER_ADDRESS}/24 dev server
    nsenter -n -t ${pid} ip link set server up`);
  return listening(
    launch("nsenter", [
      ...["-n", "-t", pid, join(build, "bin/reprise-server"), "--games", testGames],
      ...["--db", join(scratch(), "server.db"), "--bind", SERVER_ADDRESS],
      ...["--metrics-from", PAGES_ADDRESS],
    ]),
  );
}

async function measure(label, server, play) {
  await sleep(5000);
  const before = await readMetrics(server);
  await play();
  const after = await readMetrics(server);
  const [all, late] = ["inputs_total", "late_inputs_total"].map((n) => after[n] - before[n]);
  const share = (100 * (1 - late / all)).toFixed(2);
  console.log(`${label}: ${share}% on their tick (${late} of ${all} late)`);
}

async function measurePages(browser, server, transport) {
  const options = { seconds: 9999, webrtc: transport === "webrtc" };
  const pages = await seatTwo(browser, server.url, options);
  for (const page of pages) await untilCarriedBy(page, transport);
  await startMatch(pages);
  await measure(`${transport}, two pages`, server, () =>
    Promise.all(pages.map((page) => tap(page, 3 * seconds, () => 50 + 230 * Math.random()))),
  );
  const figures = await Promise.all(pages.map((page) => networkFigure(page, "Reconnections")));
  console.log(`  reconnections: ${figures.join(" and ")}`);
  for (const page of pages) await page.close();
}

async function measureLink(browser, server, transport) {
  const page = await startCrowd(browser, server.url, 4, transport);
  await measure(`${transport}, four clients with no picture`, server, () => sleep(seconds * 1000));
  await page.close();
}

const server = await startDistantServer();
const browser = await launchBrowser();
for (const transport of ["webrtc", "websocket"]) {
  await measurePages(browser, server, transport);
  await measureLink(browser, server, transport);
}
await browser.close();
process.exit(); // Ends the server and the wire.
