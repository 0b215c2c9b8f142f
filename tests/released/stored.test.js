// The replays, database and game of each release must open, whole, in this one.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { Build } from "../../web/js/build.js";
import { databaseOf, download, matchWhen, sqlite } from "../server/fixtures.js";
import { startBots } from "../support/bots.js";
import { untilEnd, untilShown } from "../support/browser.js";
import { launch, output, scratch, start, startServer, succeed } from "../support/programs.js";
import { startBrowser } from "../web/fixtures.js";
import { ownersHome, releases, storedHome, todaysBeacon } from "./releases.js";

const GAMES = ["heights", "caverns", "lines", "beacon"];

/** Later releases may add to an answer, and change nothing that is in it. */
function assertKeeps(now, then, path = "the answer") {
  if (typeof then !== "object" || then === null) return assert.equal(now, then, path);
  if (Array.isArray(then)) assert.equal(now.length, then.length, path);
  for (const key of Object.keys(then)) assertKeeps(now[key], then[key], `${path}.${key}`);
}

async function serveStored(t, release, args = []) {
  const server = await startServer({ home: storedHome(release), args });
  t.after(() => server.stop());
  return server;
}

/** Makes a games folder with Beacon as the release built it: with its headers, and its WebAssembly. */
async function installBeacon(release, build) {
  const cwd = scratch();
  await succeed(launch("tar", ["-xf", release.path("headers.tar.gz")], { cwd }).exited);
  const compile = ["-shared", "-fPIC", "-I.", releases[0].path("beacon.c"), "-o", "beacon-1.so"];
  await succeed(launch("cc", compile, { cwd }).exited);
  const save = `SELECT writefile('${cwd}/beacon-1.wasm', wasm) FROM builds WHERE hash = '${build}'`;
  await sqlite(databaseOf(storedHome(release)), save);
  return cwd;
}

for (const release of releases) {
  const answers = JSON.parse(readFileSync(release.path("answers.json")));
  describe(`release ${release.name}`, () => {
    let beacon;
    let browser;
    before(async () => {
      const { build } = answers.matches.find(({ game }) => game === "beacon");
      beacon = ["--games", await installBeacon(release, build)];
      browser = await startBrowser();
    });
    after(() => browser.close());

    it("has replays that verify, with the same results", async () => {
      for (const game of GAMES) {
        const path = release.path(`${game}.rpl`);
        await output("verify", path, ...beacon);
        const now = JSON.parse(await output("info", path, "--json", ...beacon));
        const { players, stats, options, ticks, status, state_hash, started_at } =
          answers.matches.find(({ id }) => id === now.id);
        assertKeeps(now, { game, players, stats, options, ticks, status, state_hash, started_at });
      }
    });

    it("has a game that passes check, and draws the same with its headers or today's", async () => {
      await output("check", "beacon", ...beacon);
      const render = async (games, tick) => {
        const path = join(scratch(), "frame.png");
        await output("render", release.path("beacon.rpl"), "--tick", tick, "-o", path, ...games);
        return readFileSync(path);
      };
      assert.deepEqual(await render(beacon, 30), await render(todaysBeacon, 30));
      assert.notDeepEqual(await render(beacon, 30), await render(beacon, 0));
    });

    it("has a database that gives the same answers, and ends up as a new one is", async (t) => {
      const server = await serveStored(t, release, beacon);
      for (const match of answers.matches) {
        assertKeeps(await server.json(`/api/matches/${match.id}`), match);
      }
      for (const [query, entries] of Object.entries(answers.leaderboards)) {
        assert.ok(entries.length);
        assertKeeps((await server.json(`/api/leaderboard?${query}`)).entries, entries);
      }
      const ids = async (query) =>
        (await server.json(`/api/matches?${query}`)).matches.map(({ id }) => id).sort();
      const listed = answers.matches.filter((match) => !match.private).map(({ id }) => id);
      assert.deepEqual(await ids(""), [...listed, answers.live].sort());
      const [found] = await ids("q=zoe");
      assert.deepEqual(await download(server, found), readFileSync(release.path("caverns.rpl")));

      const { home } = server;
      const audit = await succeed(start("reprise-server", ["verify", ...beacon], { home }).exited);
      assert.match(audit, new RegExp(`^${answers.matches.length} ok, 0 different, 0 skipped`));
      const fresh = await startServer();
      t.after(() => fresh.stop());
      const schema = (each) => sqlite(databaseOf(each.home), ".schema");
      assert.equal(await schema(server), await schema(fresh));
    });

    it("has a server's key, names, a ban and a live match that all still hold", async (t) => {
      const server = await serveStored(t, release, beacon);
      const play = (name, options) =>
        startBots(server.address, ["beacon", "--names", name, ...beacon], options);
      assert.match((await play("ADA").exited).stderr, /taken by another player/);
      assert.match((await play("mallory").exited).stderr, /banned/);

      const { ticks } = await server.json(`/api/matches/${answers.live}`);
      const owner = play("ada", { home: ownersHome(release, server) });
      t.after(() => owner.stop());
      assert.equal(await owner.match(), answers.live);
      await matchWhen(server, answers.live, (match) => match.ticks > ticks + 30);
    });

    it("has matches that play in the browser, each on its own build", async (t) => {
      const server = await serveStored(t, release);
      for (const { id, build, ticks, state_hash } of answers.matches) {
        const page = await browser.visit(t);
        const loaded = page.waitForResponse(`${server.url}/builds/${build}.wasm`);
        await page.goto(`${server.url}/matches/${id}`);
        await loaded;
        await untilShown(page, ({ tick, length }) => tick > 0 && length === ticks);
        await page.keyboard.press("End");
        assert.equal((await untilEnd(page)).hash, state_hash);
        await page.close();
      }
    });

    it("has builds that today's page can play, hear and mark", async () => {
      const wasm = readFileSync(join(beacon[1], "beacon-1.wasm"));
      const player = await Build.open(wasm);
      player.start({ mode: 0, seats: 2, seed: 1n, name: "a", matchOptions: [1], seatOptions: [1] });
      player.step();
      player.control(0, 1);
      player.step();
      const [order] = player.sound({ role: "player", follow: 0 }, true);
      assert.deepEqual([order.action, order.pan], ["start", -1]);
      while (player.step());

      const path = join(scratch(), "played.rpl");
      writeFileSync(path, player.log());
      assert.match(await output("verify", path, ...beacon), new RegExp(player.match().state_hash));
      const watcher = await Build.open(wasm);
      watcher.feed(readFileSync(path));
      watcher.survey(Infinity);
      assert.deepEqual(watcher.marks().slice(0, 1), [{ tick: 1, seat: 0, title: "Flash" }]);
    });
  });
}
