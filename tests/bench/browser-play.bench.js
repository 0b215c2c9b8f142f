// Playing online in headless Chromium: from link to seat, from key to picture, and the frame rate
// on a slow processor.
import { startBots } from "../support/bots.js";
import { launchBrowser, openPage } from "../support/browser.js";
import { runner, serve } from "../web/fixtures.js";
import { begin, joinAs, press, roomLink, setNumber } from "../web/rooms.js";
import { median } from "./measure.js";
import { report, say } from "./visits.js";

const RUNS = 5;
const PRESSES = 40;
const FRAME_RATE_SECONDS = 8;

const server = await serve([]);
const browser = await launchBrowser();
let players = 0;

async function makeRoom(query) {
  const page = await openPage(browser, `${server.url}/rooms/new?${query}`);
  await joinAs(page, `Leader ${++players}`);
  return page;
}

/** Each visit has an empty cache, and gives its name as soon as it is asked. */
async function linkToSeat(game) {
  const leader = await makeRoom(`game=${game}`);
  const [times, sizes] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    const page = await openPage(browser);
    await page.addInitScript((name) => {
      window.seating = new Promise((resolve) => {
        const observer = new MutationObserver(() => {
          const field = document.getElementById("name");
          if (field?.checkVisibility() && !field.value) {
            field.value = name;
            field.form.requestSubmit();
          }
          if (!document.querySelector("#seats li")) return;
          observer.disconnect();
          const sizes = performance.getEntries().map(({ transferSize }) => transferSize ?? 0);
          resolve([performance.now(), sizes.reduce((sum, size) => sum + size)]);
        });
        observer.observe(document, { subtree: true, childList: true, attributes: true });
      });
    }, `Guest ${++players}`);
    await page.goto(await roomLink(leader), { waitUntil: "commit" });
    const [time, size] = await page.evaluate("seating");
    times.push(time);
    sizes.push(size);
    await press(page, "Leave");
    await page.waitForURL("**/play/*");
    await page.close();
  }
  report(`${game}: link to seat, cold cache`, times);
  say(`${game}: transferred by then`, `${(Math.max(...sizes) / 1000).toFixed(0)} kB`);
  await leader.close();
}

/** The first seat's runner moves along its row of the picture on each tick that its key is down. */
async function keyToPicture() {
  const page = await makeRoom("game=runner&options=3600");
  const code = (await roomLink(page)).split("/").at(-1);
  const rival = startBots(server.address, ["runner", ...runner(1), "--join", code]);
  await begin(page);
  const counts = await page.evaluate(async (presses) => {
    const context = document.getElementById("picture").getContext("2d");
    const row = () => context.getImageData(0, 40, 300, 1).data.join();
    const key = (type) => dispatchEvent(new KeyboardEvent(type, { code: "ArrowRight" }));
    const pause = (time) => new Promise((resolve) => setTimeout(resolve, time));
    const frames = [];
    for (let press = 0; press < presses; press++) {
      await pause(150 + (press % 17));
      const before = row();
      let count = 0;
      // Frame callbacks run in order, so this one follows the page's.
      for (key("keydown"); row() === before; count++) await new Promise(requestAnimationFrame);
      key("keyup");
      frames.push(count);
    }
    return frames;
  }, PRESSES);
  const next = counts.filter((count) => count === 1).length;
  say(
    "own press shown in the next frame",
    `${next} of ${PRESSES}; at worst in ${Math.max(...counts)}`,
  );
  await page.close();
  await rival.stop();
}

/** In milliseconds, painting included. Other programs disturb this less than they do a frame rate. */
async function cpuPerFrame(page, devtools) {
  const FRAMES = 120;
  const cpuSeconds = async () =>
    (await devtools.send("Performance.getMetrics")).metrics.find(
      ({ name }) => name === "TaskDuration",
    ).value;
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const before = await cpuSeconds();
  await page.evaluate(async (frames) => {
    for (let i = 0; i < frames; i++) await new Promise(requestAnimationFrame);
  }, FRAMES);
  return (1000 * ((await cpuSeconds()) - before)) / FRAMES;
}

/** The others are real clients, so that the page must roll back. */
async function frameRate(game, seats) {
  const page = await makeRoom(`game=${game}`);
  await setNumber(page, "Seats", seats);
  await page
    .locator("#seats li")
    .nth(seats - 1)
    .waitFor();
  const names = Array.from({ length: seats - 1 }, () => `Rival ${++players}`).join();
  const code = (await roomLink(page)).split("/").at(-1);
  const rivals = startBots(server.address, [game, "--join", code, "--names", names]);
  await begin(page);
  const devtools = await page.context().newCDPSession(page);
  say(
    `${game} for ${seats}: main thread's CPU`,
    `${(await cpuPerFrame(page, devtools)).toFixed(1)} ms a frame`,
  );
  await devtools.send("Emulation.setCPUThrottlingRate", { rate: 4 });
  const [frames, scripts] = await page.evaluate(async (seconds) => {
    const { requestAnimationFrame: request } = window;
    const durations = [];
    window.requestAnimationFrame = (callback) =>
      request((time) => {
        const began = performance.now();
        callback(time);
        durations.push(performance.now() - began);
      });
    const began = performance.now();
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
    return [(durations.length * 1000) / (performance.now() - began), durations];
  }, FRAME_RATE_SECONDS);
  const figures = `${frames.toFixed(1)} frames a second; script ${median(scripts).toFixed(1)} ms a frame`;
  say(`${game} for ${seats}, processor slowed 4×`, figures);
  await page.close();
  await rivals.stop();
}

await (await makeRoom("game=runner")).close(); // The browser's own start.
for (const game of ["heights", "caverns", "lines"]) await linkToSeat(game);
await keyToPicture();
await frameRate("heights", 8);
await frameRate("caverns", 4);

await browser.close();
await server.stop();
