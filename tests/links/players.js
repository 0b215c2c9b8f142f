// Players of Arena in real pages, which may use WebRTC. Only for use inside a namespace.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { openPage } from "../support/browser.js";

let playerCount = 0;

async function sitDown(browser, url, webrtc) {
  assert.ok(process.env.REPRISE_IN_NAMESPACE);
  const page = await openPage(browser, url, { webrtc, viewport: { width: 480, height: 640 } });
  await page.fill("#name", `player ${++playerCount}`);
  await page.press("#name", "Enter");
  await page.locator("#ready").waitFor();
  return page;
}

/** Two pages in a new room of the site at `url`. */
export async function seatTwo(browser, url, { seconds = 600, webrtc = true } = {}) {
  const room = `${url}/rooms/new?game=arena&options=${seconds}`;
  const first = await sitDown(browser, room, webrtc);
  return [first, await sitDown(browser, first.url(), webrtc)];
}

/** Starts their match, and gives its id. */
export async function startMatch(pages) {
  for (const page of pages) await page.click("#ready");
  for (const page of pages) await page.locator("#stage[data-match]").waitFor();
  return pages[0].locator("#stage").getAttribute("data-match");
}

export const untilCarriedBy = (page, transport) =>
  page.locator(`#stage[data-transport=${transport}]`).waitFor({ state: "attached" });

/** Presses and releases the fire button, `count` times. */
export async function tap(page, count, pause = () => 80) {
  for (let i = 0; i < count; i++) {
    await page.keyboard.down("Space");
    await sleep(pause());
    await page.keyboard.up("Space");
    await sleep(pause());
  }
}

/** A figure of the page's Network panel. */
export const networkFigure = (page, name) =>
  page.locator(`#network dt:text-is("${name}") + dd`).textContent();
