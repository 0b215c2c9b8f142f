// Taking over and sharing replays in the real window, and what it reads from a server's web side.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { startBots } from "../support/bots.js";
import { reprise, startServer, until } from "../support/programs.js";
import {
  assertCannotBegin,
  onlineTest,
  openWindow,
  replaysIn,
  simulated,
  verified,
  windowTest,
} from "./window.js";

const twoPlayers = () =>
  simulated("arena", "--players", 2, "--option", "seconds=600", "--ticks", 600);

windowTest(
  "a replay is taken over from the viewer, tried again, and returned to",
  async (display) => {
    const app = await openWindow(display, ["replay", await twoPlayers()]);
    await app.shows(/^Arena replay/);
    await app.press("period 5");
    await app.shows("Arena replay (tick 300)");
    await app.press("t Down Right Home Return");
    await app.shows("Arena");
    await app.press("r");
    await until("the second try", () => replaysIn(app.home).length === 2);
    await app.press("Escape Down Down Return");
    await app.shows("Arena replay (tick 300)");
    await app.quit();
    for (const match of await Promise.all(replaysIn(app.home).map(verified))) {
      assert.equal(match.derived.tick, 300);
      assert.deepEqual(
        match.players.map(({ bot }) => bot),
        [true, false],
      );
    }
  },
);

windowTest(
  "play --from takes over a seat, or names the tick or seat that is not there",
  async (display) => {
    const from = ["play", "--from", await twoPlayers()];
    const app = await openWindow(display, [...from, "--tick", 120, "--name", "ada"]);
    await app.shows("Arena");
    await app.quit();
    const { derived, players } = await verified(replaysIn(app.home)[0]);
    assert.deepEqual([derived.tick, players[0].name], [120, "ada"]);

    const options = { env: display.env };
    await assertCannotBegin([...from, "--tick", 601], /601/, options);
    await assertCannotBegin([...from, "--seat", 3], /seat 3/, options);
    for (const wrong of [
      [...from, "arena"],
      [...from, "--seed", 1],
      ["play", "lines", "--tick", 1],
      ["play"],
    ]) {
      assert.equal((await reprise(wrong, options)).status, 2);
    }
  },
);

onlineTest(
  "a range of an offline match is shared as a link and as a GIF",
  async (display, server) => {
    const path = await simulated("arena", "--option", "seconds=2");
    const app = await openWindow(display, ["replay", path, "--server", server.address]);
    await app.shows(/^Arena replay/);
    await app.press("period 5");
    await app.shows("Arena replay (tick 60)");
    await app.press("a period period period");
    await app.shows("Arena replay (tick 63)");
    await app.press("b period");
    await app.shows("Arena replay (tick 64)");
    await app.press("s Return");
    const [, link, id] = await app.says(/(http:\S+\/matches\/(\w+)\?from=60&to=63) is copied/);
    assert.ok(link.startsWith(server.url));
    assert.equal(
      (await server.json(`/api/matches/${id}`)).state_hash,
      (await verified(path)).state_hash,
    );
    await app.press("End Return");
    const [, clip] = await app.says(/the clip is saved as (\S+)/);
    assert.equal(readFileSync(clip, "latin1").slice(0, 6), "GIF89a");
    await app.press("Escape");
    await app.shows("Arena replay (tick 64)");
    await app.quit();

    const linked = await openWindow(display, ["replay", link]);
    await linked.shows("Arena replay");
    await linked.press("space");
    await linked.shows(/tick 6[0-3]\)/);
    await linked.quit();
  },
);

windowTest(
  "the archive and the leaderboards come from the server's public URL",
  async (display) => {
    let server;
    const asked = [];
    const front = createServer((incoming, answer) => {
      asked.push(incoming.url);
      const inner = request(server.url + incoming.url, (reply) => {
        reply.pipe(answer.writeHead(reply.statusCode, reply.headers));
      });
      incoming.pipe(inner.on("error", () => answer.destroy()));
    }).listen(0, "127.0.0.1");
    await once(front, "listening");
    server = await startServer({
      args: ["--public-url", `http://127.0.0.1:${front.address().port}/arena`],
    });
    try {
      const bots = startBots(server.address, "arena --players 2 --names ada,bob", {
        program: "reprise-people",
      });
      const id = await bots.match();
      await bots.summary();
      const app = await openWindow(display, ["--server", server.address, "--name", "bob"]);
      await app.press("Down Down Down Return Tab");
      await app.shows("Replays (1)");
      await app.press("Escape Down Return");
      await app.shows("Arena: Score (2)");
      await app.press("Right");
      await app.shows("Caverns · Mossy Hollow: Time (0)");
      await app.press("Left m");
      await app.shows("Arena: Score (2)");
      await app.press("Return");
      await app.shows(/^Arena replay/);
      await app.press("Home s Return");
      await app.says(new RegExp(`/arena/matches/${id} is copied`));
      await app.press("Escape Escape");
      await app.shows("Arena: Score (2)");
      await app.press("g");
      await app.shows("Arena");
      await app.quit();
      for (const path of ["api/matches?", "api/leaderboard?", `matches/${id}.rpl`]) {
        assert.ok(
          asked.some((url) => url.startsWith(`/arena/${path}`)),
          path,
        );
      }
    } finally {
      await server.stop();
      front.close();
    }
  },
);
