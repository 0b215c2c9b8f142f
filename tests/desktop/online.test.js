// The real window, with a real server.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { startBots } from "../support/bots.js";
import { output, reprise, scratch, startServer, until } from "../support/programs.js";
import { assertCannotBegin, onlineTest, openWindow, replaysIn, verified } from "./window.js";

onlineTest(
  "a room's code lets another in, and the recording is the server's",
  async (display, server) => {
    const words = "play arena --players 3 --people 2 --option seconds=6 --invite-only --name ada";
    const app = await openWindow(display, [...words.split(" "), "--server", server.address]);
    const [, code] = await app.says(/room code: (\w+)/);
    const bots = startBots(server.address, `arena --players 1 --join ${code}`);
    await app.shows("Arena");
    await app.press("space Return Return");
    await app.shows("Score");
    await bots.summary();
    const local = await verified(replaysIn(app.home)[0]);
    const stored = await server.json(`/api/matches/${local.id}`);
    assert.deepEqual([local.status, local.state_hash], ["finished", stored.state_hash]);
    assert.deepEqual(
      stored.players.slice(0, 2).map((player) => player.name),
      ["ada", "ada-2"],
    );
    const shots = async (seat) =>
      (await output("inputs", replaysIn(app.home)[0], "--seat", seat)).match(/^\d+ fire/gm).length;
    assert.deepEqual([await shots(1), await shots(2)], [1, 2]);
    await app.press("Return");
    await app.shows("Room");
    await app.quit();
  },
);

onlineTest(
  "the lobby leads to a match that outlasts a restart of the server",
  async (display, server) => {
    const app = await openWindow(display, ["--server", server.address]);
    await app.press("Down Return");
    await app.shows("Lobby (0)");
    await app.press("Right Return Return Down Down Down Return");
    await app.shows("Options");
    await app.type("600");
    await app.press("Home Return");
    await app.shows("Room");
    await app.press("Return"); // Start now.
    await app.shows("Arena");
    await app.press("space");
    const shots = () => output("inputs", replaysIn(app.home)[0], "--seat", 1);
    await until("the shot", async () => replaysIn(app.home).length && /fire/.test(await shots()));

    await server.stop();
    await app.shows("Arena (reconnecting)");
    const restarted = await startServer({ home: server.home, port: server.port });
    await app.shows("Arena").finally(() => app.quit().finally(() => restarted.stop()));
    assert.equal(replaysIn(app.home).length, 1);
    assert.equal((await verified(replaysIn(app.home)[0])).status, "interrupted");
  },
);

onlineTest(
  "a live match can be rewound and rejoined, and is in the archive",
  async (display, server) => {
    const bots = startBots(server.address, "arena --players 2 --option seconds=600");
    const id = await bots.match();
    const app = await openWindow(display, ["watch", id, "--server", server.address]);
    await app.shows("Arena live");
    await app.press("space Home");
    await app.shows("Arena replay (tick 0)");
    await app.press("l");
    await app.shows("Arena live");

    await app.press("Escape Down Down Return");
    await app.shows("Live (1)");
    await app.press("Return");
    await app.shows("Arena live");
    await app.press("Escape Escape Down Return Tab");
    await app.shows("Replays (1)");
    await app.press("Return");
    await app.shows("Arena live");
    await bots.stop();
    await app.quit();
  },
);

onlineTest(
  "a match's link opens at its tick, and is offered if its game is missing",
  async (display, server) => {
    const bots = startBots(server.address, "arena --players 1 --option seconds=1");
    const id = await bots.match();
    await bots.summary();
    const app = await openWindow(display, ["replay", `${server.url}/matches/${id}?t=42`]);
    await app.shows("Arena replay (tick 42)");
    await app.quit();
    const watcher = await openWindow(display, ["watch", id, "--server", server.address]);
    await watcher.shows("Arena replay (tick 60)");
    await watcher.quit();

    const path = join(scratch(), "match.rpl");
    writeFileSync(
      path,
      Buffer.from(await (await fetch(`${server.url}/matches/${id}.rpl`)).arrayBuffer()),
    );
    const { stderr } = await reprise(["replay", path], { env: display.env });
    assert.match(
      stderr,
      new RegExp(`arena version 1 is not installed.*https://games.test/matches/${id}`),
    );
  },
  ["--public-url", "https://games.test"],
);

onlineTest(
  "a refusal, a silent server and a changed key each stop a command with one line",
  async (display, server) => {
    const options = { env: display.env, home: scratch() };
    const at = ["--server", server.address];
    await startBots(server.address, "arena --names ada --option seconds=1").summary();
    await assertCannotBegin(["play", "arena", "--name", "ada", ...at], /ada/, options);
    await assertCannotBegin(["watch", "0000000000000", ...at], /no such match/, options);
    await assertCannotBegin(["replay", `${server.url}/matches/0000000000000`], /404/, options);
    await server.stop();
    await assertCannotBegin(["play", "arena", ...at], /cannot reach 127\.0\.0\.1/, options);

    const impostor = await startServer({ port: server.port });
    try {
      await assertCannotBegin(["play", "arena", ...at], /--accept-new-key/, options);
      const app = await openWindow(display, at, { home: options.home });
      await app.press("Down Return");
      await app.shows("The server's key has changed");
      await app.press("End Return");
      await app.shows("Lobby (0)");
      await app.quit();
    } finally {
      await impostor.stop();
    }
  },
);
