// Box2D and Lua, unchanged, as the rules of sandboxed games.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { assertInStep } from "../links/fixtures.js";
import { startBots } from "../support/bots.js";
import { launchBrowser, openPage, untilEnd } from "../support/browser.js";
import { build, output, scratch, startServer } from "../support/programs.js";
import { buildGame, openBuild, rewindOnArm, run, shove, swarm } from "./games.js";

const TICKS = 10_000;
const checkpoints = Array.from({ length: TICKS / 1000 }, (_, i) => 1000 * (i + 1));

for (const game of [shove, swarm]) {
  describe(game.name, () => {
    const home = scratch();
    const replay = join(home, "long.rpl");
    let folder, games, server, browser, expected;
    const reprise = (...words) => output(...words, "--games", games);
    const stateOf = async (...words) => JSON.parse(await reprise("state", "--json", ...words));

    before(async () => {
      folder = await buildGame(game);
      games = join(folder, "games");
      const setup = ["--seed", 1, "--option", "seconds=600", "--ticks", TICKS];
      await reprise("simulate", game.name, ...setup, "-o", replay);
      expected = await run(
        join(build, "tests/libraries/rewinder"),
        join(games, `${game.name}-1.so`),
        replay,
      );
      server = await startServer({ args: ["--games", games] });
      browser = await launchBrowser();
    });
    after(() => Promise.all([server?.stop(), browser?.close()]));

    it("reaches the same hash with rollbacks as without, and both bots score", async () => {
      const { tick, state_hash, report } = await stateOf(replay);
      assert.equal(tick, TICKS);
      assert(expected.endsWith(`\n${TICKS} ${state_hash}\n`), expected);
      for (const { score } of report.players) assert(score > 5, `a bot scored ${score}`);
    });

    it("reaches the same hashes on arm64", async () => {
      assert.equal(await rewindOnArm(game, folder, replay), expected);
    });

    it("reaches the same hashes in Chromium, going back to each and drawing on the way", async () => {
      const page = await openBuild(browser, server, join(games, `${game.name}-1.wasm`), replay);
      const lines = await page.evaluate((ticks) => {
        return ticks.map((checkpoint) => {
          for (const offset of [-700, -300, -600, 40, -10, 0]) {
            window.build.seek(checkpoint + offset);
            window.build.draw({ role: "replay", follow: -1 }, 640, 480, 0.5);
          }
          const { tick, state_hash, fault } = window.build.match();
          return fault ?? `${tick} ${state_hash}\n`;
        });
      }, checkpoints);
      assert.equal(lines.join(""), expected);
    });

    it("plays online, and its replay verifies and plays on its page", async () => {
      const words = [game.name, "--games", games, "--option", "seconds=3", "--spectators", 1];
      const [id] = await assertInStep(server, startBots(server.address, words));
      const { state_hash, ticks } = await server.json(`/api/matches/${id}`);
      assert.equal(ticks, 180);

      const download = await fetch(`${server.url}/matches/${id}.rpl`);
      writeFileSync(join(home, "online.rpl"), Buffer.from(await download.arrayBuffer()));
      assert.match(await reprise("verify", join(home, "online.rpl")), RegExp(state_hash));

      const page = await openPage(browser, `${server.url}/matches/${id}`);
      assert.equal((await untilEnd(page)).hash, state_hash);
    });

    it("passes reprise check", async () => {
      assert.match(await reprise("check", game.name, "--ticks", 120), /is deterministic/);
    });
  });
}
