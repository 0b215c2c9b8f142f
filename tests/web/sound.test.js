// Sound, as samples at the end of the page's audio graph.
import { test } from "node:test";
import { until } from "../support/programs.js";
import { serve, simulate, startBrowser } from "./fixtures.js";
import { begin, joinAs, press } from "./rooms.js";

const replay = await simulate(["caverns", "--seed", 1]);
const server = await serve([replay]);
const browser = await startBrowser();

/** Whatever is connected to the speakers also feeds `loudness()`. */
function tapSpeakers() {
  const { connect } = AudioNode.prototype;
  let tap;
  AudioNode.prototype.connect = function (target) {
    if (target instanceof AudioDestinationNode) {
      tap ??= this.context.createAnalyser();
      connect.call(this, tap);
    }
    return connect.call(this, target);
  };
  window.loudness = () => {
    const samples = new Float32Array(2048);
    tap?.getFloatTimeDomainData(samples);
    return Math.max(...samples.map(Math.abs));
  };
}

async function listenTo(t, path) {
  const page = await browser.visit(t);
  await page.addInitScript(tapSpeakers);
  await page.goto(server.url + path);
  return page;
}

const heard = (page) => until("sound", () => page.evaluate("loudness() > 0.01"));
const silent = (page) => until("silence", () => page.evaluate("loudness() === 0"));

await test("an offline game is heard, but not while it is paused", async (t) => {
  const page = await listenTo(t, "/play/caverns");
  await press(page, "Start");
  await heard(page);
  await page.keyboard.press("Escape");
  await silent(page);
  await press(page, "Continue");
  await heard(page);
});

await test("an online match is heard until it is muted", async (t) => {
  const page = await listenTo(t, "/rooms/new?game=caverns");
  await joinAs(page, "Listener");
  await press(page, "Add a bot");
  await begin(page);
  await heard(page);
  await page.locator("#sound").click();
  await silent(page);
});

await test("a replay is heard once sound is turned on", async (t) => {
  const page = await listenTo(t, `/matches/${replay.id}`);
  await press(page, "Turn sound on");
  await heard(page);
});

await browser.close();
await server.stop();
