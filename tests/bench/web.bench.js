// The match page in headless Chromium: from link to first frame, seeks, and the lag of a live match.
import { gzipSync } from "node:zlib";
import { Build } from "../../web/js/build.js";
import { launchBrowser, openPage, untilShown } from "../support/browser.js";
import { playOnline, serve, simulate } from "../web/fixtures.js";

const HOUR = 3600 * 60;
const RUNS = 5;

const say = (label, figures) => console.log(`${label.padEnd(48)} ${figures}`);

function report(label, values) {
  const sorted = [...values].sort((a, b) => a - b);
  const [median, worst] = [sorted[sorted.length >> 1], sorted.at(-1)].map((value) =>
    value.toFixed(1),
  );
  say(label, `median ${median} ms, worst ${worst} ms`);
}

/** Opens a link with an empty cache. Gives the page, and when it showed its first frame. */
async function open(url) {
  const page = await openPage(browser);
  await page.addInitScript(() => {
    window.firstFrame = new Promise((resolve) => {
      const observer = new MutationObserver(() => resolve(performance.now()));
      observer.observe(document, { subtree: true, attributeFilter: ["data-tick"] });
    });
  });
  await page.goto(url, { waitUntil: "commit" });
  return [page, await page.evaluate("firstFrame")];
}

/** What a build's music adds to its transfer. */
async function musicSize(hash) {
  const build = await Build.open(
    await (await fetch(`${server.url}/builds/${hash}.wasm`)).arrayBuffer(),
  );
  const music = build.game.assets.filter(({ name }) => /music/.test(name));
  return music.reduce((sum, asset) => sum + gzipSync(build.bytesOf(asset)).length, 0);
}

async function firstFrame({ game: label, id }) {
  const url = `${server.url}/matches/${id}`;
  const [times, sizes] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    const [page, time] = await open(url);
    const bytes = await page.evaluate(() =>
      performance
        .getEntries()
        .filter(({ name, transferSize }) => transferSize && !name.endsWith(".ttf"))
        .reduce((sum, { transferSize }) => sum + transferSize, 0),
    );
    times.push(time);
    sizes.push(bytes);
    await page.close();
  }
  report(`${label}: link to first frame`, times);
  const music = await musicSize((await server.json(`/api/matches/${id}`)).build);
  const [all, rest] = [0, music].map((aside) => ((Math.max(...sizes) - aside) / 1000).toFixed(0));
  say(`${label}: transferred, with the build`, `${all} kB, or ${rest} kB with music aside`);
}

/** Drags the scrub bar to each tick. Gives the time that the frames which got there took. */
function timeSeeks(page, ticks) {
  return page.evaluate(async (wanted) => {
    const [slider, stage] = ["position", "stage"].map((id) => document.getElementById(id));
    const frame = () =>
      new Promise((resolve) => requestAnimationFrame(() => resolve(performance.now())));
    const times = [];
    for (const tick of wanted) {
      // Frame callbacks run in order, so these two enclose the player's.
      const began = frame();
      slider.value = tick;
      slider.dispatchEvent(new Event("input"));
      let ended = await frame();
      while (stage.dataset.tick !== String(tick)) ended = await frame();
      times.push(ended - (await began));
    }
    return times;
  }, ticks);
}

async function seeks(label, { id, ticks }) {
  const cold = [];
  let page;
  for (let run = 0; run < RUNS; run++) {
    await page?.close();
    [page] = await open(`${server.url}/matches/${id}?t=0`);
    cold.push(...(await timeSeeks(page, [ticks - 1])));
  }
  report(`${label}: to its end, at once`, cold);
  const anywhere = Array.from({ length: 100 }, (_, i) => ((i + 1) * 104_729) % ticks);
  report(`${label}: anywhere, with keyframes`, await timeSeeks(page, anywhere));
  await page.close();
}

/**
 * The server plays tick N at a fixed time after its first. That time is taken as the earliest that
 * any message of the stream allows, which leaves out only the quickest commit.
 */
async function liveLag() {
  const bots = await playOnline(server, ["--players", 4, "--option", "seconds=3600"]);
  const [page] = await open(`${server.url}/matches/${bots.id}`);
  await untilShown(page, ({ tick }) => tick > 120);
  const lags = await page.evaluate(async (id) => {
    const sinceStart = (tick) => performance.now() - (tick * 1000) / 60;
    let start = Number.POSITIVE_INFINITY;
    const socket = new WebSocket(`ws://${location.host}/api/matches/${id}/live?from=0`);
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) => {
      start = Math.min(start, sinceStart(new DataView(data).getUint32(0, true)));
    };
    const stage = document.getElementById("stage");
    const samples = [];
    new MutationObserver(() => samples.push(sinceStart(stage.dataset.tick))).observe(stage, {
      attributeFilter: ["data-tick"],
    });
    await new Promise((resolve) => setTimeout(resolve, 8000));
    return samples.map((sample) => sample - start);
  }, bots.id);
  report("live: the picture behind the server", lags);
  await page.close();
  await bots.stop();
}

const games = [];
for (const game of ["heights", "caverns", "lines"])
  games.push(await simulate([game, "--seed", 1, "--ticks", 7200]));
const hour = await simulate(["arena", "--players", 4, "--option", `seconds=${HOUR / 60}`]);
const server = await serve([...games, hour]);
const browser = await launchBrowser();

await (await open(`${server.url}/matches/${games[0].id}`))[0].close(); // The browser's own start.
for (const replay of games) await firstFrame(replay);
await seeks("seek in an hour of Arena", hour);
await liveLag();

await browser.close();
await server.stop();
