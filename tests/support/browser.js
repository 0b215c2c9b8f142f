// Drives the pages in headless Chromium.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { until } from "./programs.js";

/** Starts $CHROMIUM, or the `chromium` on PATH. Close it when done. `options` are Playwright's. */
export function launchBrowser(options) {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert(executablePath, "install chromium, or set CHROMIUM to a browser's path");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"], ...options });
}

/**
 * A page with storage of its own, at `url` if there is one. `page.problems` gathers uncaught errors
 * and breaches of the Content-Security-Policy. `options` are those of a Playwright context.
 *
 * WebRTC would send beyond loopback, so the page has none. Ask for it with `webrtc: true` only
 * inside a network namespace.
 */
export async function openPage(browser, url, { webrtc = false, ...options } = {}) {
  const context = await browser.newContext(options);
  if (!webrtc) await context.addInitScript("delete window.RTCPeerConnection");
  const page = await openTab(context, url);
  page.close = () => context.close(); // As for a page that a browser opens by itself.
  return page;
}

/** As openPage(), but sharing the storage of the context's other pages. */
export async function openTab(context, url) {
  const page = await context.newPage();
  page.setDefaultTimeout(60_000);
  page.problems = [];
  page.on("pageerror", (error) => page.problems.push(error.stack));
  page.on("console", (message) => {
    if (message.text().includes("Content Security Policy")) page.problems.push(message.text());
  });
  if (url) await page.goto(url);
  return page;
}

/** What the page's player shows now: `{tick, length, hash, status}`, once it has drawn a frame. */
export async function shown(page) {
  const { tick, length, hash, status } = await page
    .locator("#stage[data-tick]")
    .evaluate((stage) => ({ ...stage.dataset }));
  return { tick: Number(tick), length: Number(length), hash, status };
}

/** Waits until what the player shows passes `check`, and returns it. */
export function untilShown(page, check) {
  return until(`the player to show ${check}`, async () => {
    assert.deepEqual(page.problems, []);
    const moment = await shown(page);
    return check(moment) && moment;
  });
}

/** Waits until the player has come to the last frame of a match that has ended. */
export function untilEnd(page) {
  return untilShown(page, ({ tick, length, status }) => status !== "live" && tick === length);
}
