// SDL and the canvas paint the gallery game's scene of every element, and must agree.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { launchBrowser, openPage } from "../support/browser.js";
import { reprise, scratch, source, testGames } from "../support/programs.js";

// The tolerance. Painters may place a glyph or an edge a pixel apart and shade it differently, so a
// pixel is astray only if one of its channels is more than LEVELS outside the range that the other
// picture has within one pixel. Of each panel's inked pixels, at most the share ASTRAY may be, and
// the two totals of ink may differ by at most the share INK.
const LEVELS = 48;
const ASTRAY = 0.01;
const INK = 0.05;

const COLUMNS = 4;
const PANELS = [
  ...["rectangles", "ellipses", "filled paths", "stroked paths"],
  ...["lines and points", "text", "placed text", "images"],
  ...["sprites", "a tile map", "nested groups", "clips"],
];

const home = scratch();
let browser;
let page;

before(async () => {
  await reprise(["simulate", "gallery", "--games", testGames, "-o", "match.rpl"], { home });
  browser = await launchBrowser();
  page = await openPage(browser);
  await page.route("**/*", (route) => {
    const { pathname } = new URL(route.request().url());
    if (pathname === "/") return route.fulfill({ contentType: "text/html", body: "" });
    const folder = { js: join(source, "web/js"), wasm: testGames }[pathname.split(".").pop()];
    return route.fulfill({ path: join(folder ?? home, pathname) });
  });
  await page.goto("http://127.0.0.1/");
});
after(() => browser.close());

/** Runs in the page: the RGBA pixels that each painter made, in base 64. */
async function paintBoth({ width, height, pixelRatio }) {
  const { Build } = await import("/build.js");
  const { Painter } = await import("/painter.js");
  const bytesOf = async (path) => new Uint8Array(await (await fetch(path)).arrayBuffer());
  const build = await Build.open(await bytesOf("/gallery-1.wasm"));
  build.feed(await bytesOf("/match.rpl"));

  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = canvas.getContext("2d");
  const read = () =>
    btoa(
      Array.from(context.getImageData(0, 0, width, height).data, (byte) =>
        String.fromCharCode(byte),
      ).join(""),
    );
  const painter = await Painter.create(canvas, build);
  const viewer = { role: "replay", follow: -1 };
  const picture = build.draw(viewer, width / pixelRatio, height / pixelRatio, 1);
  context.fillRect(0, 0, width, height);
  painter.paint(picture, pixelRatio);
  const painted = read();
  context.drawImage(await createImageBitmap(new Blob([await bytesOf("/sdl.png")])), 0, 0);
  return [painted, read()];
}

/** How `pixels` differs from `other` in a square. */
function measure(pixels, other, width, left, top, side) {
  const around = [-width, 0, width].flatMap((row) => [row - 1, row, row + 1]);
  const total = { ink: 0, inked: 0, astray: 0 };
  for (let y = top + 1; y < top + side - 1; y++) {
    for (let x = left + 1; x < left + side - 1; x++) {
      const channels = [0, 1, 2].map((channel) => 4 * (y * width + x) + channel);
      const ink = channels.reduce((sum, at) => sum + pixels[at], 0);
      total.ink += ink;
      total.inked += ink > 0;
      total.astray += channels.some((at) => {
        if (Math.abs(pixels[at] - other[at]) <= LEVELS) return false;
        const near = around.map((step) => other[at + 4 * step]);
        return pixels[at] < Math.min(...near) - LEVELS || pixels[at] > Math.max(...near) + LEVELS;
      });
    }
  }
  return total;
}

for (const [side, pixelRatio] of [
  [160, 1],
  [219, 1.5],
]) {
  test(`both painters draw every element alike, at ${side} pixels to a panel`, async () => {
    const [width, height] = [side * COLUMNS, (side * PANELS.length) / COLUMNS];
    const render = ["render", "match.rpl", "--games", testGames, "--size", `${width}x${height}`];
    assert.equal((await reprise([...render, "-o", "sdl.png"], { home })).status, 0);
    const encoded = await page.evaluate(paintBoth, { width, height, pixelRatio });
    const [canvas, sdl] = encoded.map((text) => Buffer.from(text, "base64"));

    PANELS.forEach((name, panel) => {
      const square = [width, (panel % COLUMNS) * side, Math.floor(panel / COLUMNS) * side, side];
      const [a, b] = [measure(canvas, sdl, ...square), measure(sdl, canvas, ...square)];
      const figures = `${name}: ${JSON.stringify({ canvas: a, sdl: b })}`;
      assert(a.inked > 1000, figures);
      assert(a.astray <= ASTRAY * a.inked && b.astray <= ASTRAY * b.inked, figures);
      assert(Math.abs(a.ink - b.ink) <= INK * a.ink, figures);
    });
  });
}
