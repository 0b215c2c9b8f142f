import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { launchBrowser, openPage, shown, untilShown } from "../support/browser.js";
import { output, scratch, until } from "../support/programs.js";

test("a browser that cannot decode Ogg plays on, with the other sounds", async (t) => {
  const [replay, html] = ["a.rpl", "a.html"].map((name) => join(scratch(), name));
  await output("simulate", "heights", "--seed", 1, "--ticks", 6000, "-o", replay);
  await output("render", replay, "-o", html);
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const page = await openPage(browser);
  await page.addInitScript(() => {
    Object.assign(window, { spoiled: 0, loops: [] });
    const { decodeAudioData } = BaseAudioContext.prototype;
    BaseAudioContext.prototype.decodeAudioData = function (bytes) {
      if (new TextDecoder().decode(bytes.slice(0, 4)) === "OggS") {
        new Uint8Array(bytes).fill(0);
        window.spoiled++;
      }
      return decodeAudioData.call(this, bytes);
    };
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function (...args) {
      window.loops.push(this.loop);
      start.apply(this, args);
    };
  });
  await page.goto(pathToFileURL(html).href);
  await page.getByRole("button", { name: "Turn sound on" }).click();
  await until("a sound", () => page.evaluate("loops.length > 0"));
  const { tick } = await shown(page);
  await untilShown(page, (now) => now.tick > tick + 30);
  assert.deepEqual(await page.evaluate("[spoiled, loops.includes(true)]"), [1, false]);
});
