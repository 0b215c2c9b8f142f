// The match page in headless Chromium: from link to first frame, seeks, taking over, and the lag of a live match.
import { gzipSync } from "node:zlib";
import { Build } from "../../web/js/build.js";
import { launchBrowser, untilShown } from "../support/browser.js";
import { playOnline, serve, simulate } from "../web/fixtures.js";
import { anywhere, arrive, report, say, timeSeeks } from "./visits.js";

const HOUR = 3600 * 60;
const RUNS = 5;

const open = (url) => arrive(browser, url);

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

async function seeks(label, { id, ticks }) {
  const cold = [];
  let page;
  for (let run = 0; run < RUNS; run++) {
    await page?.close();
    [page] = await open(`${server.url}/matches/${id}?t=0`);
    cold.push(...(await timeSeeks(page, [ticks - 1])));
  }
  report(`${label}: to its end, at once`, cold);
  report(`${label}: anywhere, with keyframes`, await timeSeeks(page, anywhere(ticks, 100)));
  await page.close();
}

/** From the key, on a page that is open at `tick`, to the picture of the match that is taken over. */
async function takeOver(label, { id }, tick) {
  const [first, again] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    const [page] = await open(`${server.url}/matches/${id}?t=${tick}`);
    await page.waitForLoadState("networkidle");
    const time = (key) =>
      page.evaluate((key) => {
        const stage = document.getElementById("stage");
        const began = performance.now();
        return new Promise((resolve) => {
          const look = () => stage.dataset.status === "live" && resolve(performance.now() - began);
          new MutationObserver(look).observe(stage, { attributes: true });
          document.body.dispatchEvent(
            new KeyboardEvent("keydown", { key, code: `Key${key.toUpperCase()}`, bubbles: true }),
          );
        });
      }, key);
    first.push(await time("t"));
    again.push(await time("r"));
    await page.close();
  }
  report(`${label}: take over`, first);
  report(`${label}: try again`, again);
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
await takeOver("minute 50 of that hour", hour, (HOUR * 50) / 60);
await liveLag();

await browser.close();
await server.stop();
