// Replays, servers and pages for the browser tests.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { releases } from "../released/releases.js";
import { sqlite } from "../server/fixtures.js";
import { startBots } from "../support/bots.js";
import { launchBrowser, openPage } from "../support/browser.js";
import {
  build,
  output,
  scratch,
  start,
  startServer,
  succeed,
  testGames,
  until,
} from "../support/programs.js";

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

/** The arguments that install one version of the game Runner. */
export const runner = (version) => ["--games", join(build, `tests/web/runner${version}`)];

export const runnerBuild = (version) =>
  readFileSync(join(runner(version)[1], `runner${version}-${version}.wasm`));

/** What the native program says of a replay file. */
export async function inspect(path, games = runner(1)) {
  return JSON.parse(await output("info", path, "--json", ...games));
}

/** Records a match of bots, and returns its `path` and `bytes` with what `inspect` says. */
export async function simulate(args, games = runner(1)) {
  const path = join(scratch(), "match.rpl");
  await output("simulate", ...args, ...games, "-o", path);
  return { ...(await inspect(path, games)), path, bytes: readFileSync(path) };
}

/** Starts a server whose archive holds the replays, and gives each its `id` there. */
export async function serve(
  replays,
  { games = runner(1), home = scratch(), port, flags = [] } = {},
) {
  if (replays.length) {
    const args = ["import", ...replays.map(({ path }) => path), "--games", testGames, ...games];
    await succeed(start("reprise-server", args, { home }).exited);
  }
  const server = await startServer({
    home,
    port,
    args: [...games, ...flags, "--max-per-address", 0],
  });
  const { matches } = await server.json("/api/matches?limit=200");
  for (const replay of replays) {
    replay.id = matches.find(({ state_hash }) => state_hash === replay.state_hash).id;
  }
  return server;
}

/** Caverns as 1.0 built it. */
export async function oldBuild() {
  const [release] = releases;
  const { matches } = JSON.parse(readFileSync(release.path("answers.json")));
  const { build } = matches.find(({ game }) => game === "caverns");
  const [database, wasm] = [join(scratch(), "old.db"), join(scratch(), "old.wasm")];
  writeFileSync(database, gunzipSync(readFileSync(release.path("server.db.gz"))));
  await sqlite(database, `SELECT writefile('${wasm}', wasm) FROM builds WHERE hash = '${build}'`);
  return wasm;
}

/** Has bots play Runner on the server, and returns their process with the match's `id`. */
export async function playOnline(server, args, options) {
  const bots = startBots(server.address, ["runner", ...runner(1), ...args], options);
  return Object.assign(bots, { id: await bots.match() });
}

/**
 * A browser whose `visit(test, url, options)` opens a page for the length of one test, and fails
 * that test if the page throws or breaches its Content-Security-Policy.
 */
export async function startBrowser() {
  const browser = await launchBrowser();
  browser.visit = async (test, url, options) => {
    const page = await openPage(browser, url, options);
    test.after(async () => {
      await page.context().close();
      assert.deepEqual(page.problems, []);
    });
    return page;
  };
  return browser;
}

/** The red, green and blue of the picture's top left corner. */
export function corner(canvas) {
  return canvas.evaluate((element) => [
    ...element.getContext("2d").getImageData(2, 2, 1, 1).data.slice(0, 3),
  ]);
}

/** Polls until `read` gives `expected`. A failure shows what it gave last. */
export async function eventually(read, expected) {
  let last;
  const agrees = async () => {
    last = await read();
    return JSON.stringify(last) === JSON.stringify(expected);
  };
  await until("a value", agrees, 30).catch(() => assert.deepEqual(last, expected));
}
