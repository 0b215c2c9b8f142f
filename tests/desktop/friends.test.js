// Two real windows, with a real server.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { start, startServer, succeed, until } from "../support/programs.js";
import { onlineTest, openWindow, replaysIn, verified } from "./window.js";

const words = (text, server) => [...text.split(" "), "--server", server.address];

/** Presses keys in a window, and waits for the title that they lead to. */
async function go(app, keys, title) {
  await app.focus();
  await app.press(keys);
  await app.shows(title);
}

onlineTest(
  "friends keep their room through a replay, a restart and a crash",
  async (display, server) => {
    const ada = await openWindow(
      display,
      words("play arena --players 2 --option seconds=1 --invite-only --name ada", server),
    );
    const [, code] = await ada.says(/room code: (\w+)/);
    await ada.press("ctrl+c");
    await ada.says(/the code is copied/);
    const bob = await openWindow(display, words("--name bob", server));
    await go(bob, "Down Return", "Lobby (1)");
    await go(bob, "Right Right Return Return ctrl+v Return Return", "Room");
    await go(bob, "Return", "Score");
    await ada.shows("Score");

    await go(bob, "Down Down Return", /Arena replay/);
    await go(ada, "Escape", "Room");
    await ada.type("again? <b>%n</b>");
    await bob.says(/\[ada\] again\? <b>%n<\/b>\n/);

    await server.stop();
    await ada.shows("Room (reconnecting)");
    const restarted = await startServer({ home: server.home, port: server.port });
    try {
      await ada.shows("Room");
      // Once bob hears her he is back too. She adds a bot, and makes the next match a long one.
      await until("bob to be back", async () => {
        await ada.press("Tab Return");
        return until("a phrase", () => /Hello!/.test(bob.stderr), 2).catch(() => false);
      });
      await go(ada, "Down Down Down Down Return", "Room options");
      await ada.press("Down Right Down Return");
      await ada.type("600");
      await go(ada, "Home Return", "Room");
      await until(
        "a third seat",
        async () => (await restarted.json(`/api/rooms/${code}`)).seats === 3,
      );
      await go(ada, "Down Down Right Home Return", "Arena");
      await bob.shows("Arena");

      await until("bob's note", () => existsSync(join(bob.home, "reprise/seat")));
      await bob.stop("SIGKILL");
      const back = await openWindow(display, [], { home: bob.home });
      await go(back, "Return", "Arena");
      await back.quit();
      assert.equal(existsSync(join(bob.home, "reprise/seat")), false);
      await ada.quit();
      const second = await verified(replaysIn(ada.home)[1]);
      assert.deepEqual(
        second.players.map((player) => player.name),
        ["ada", "bob", "Bot 1"],
      );
      assert.deepEqual([...new Set(ada.stderr.match(/(?<=room code: )\w+/g))], [code]);
    } finally {
      await restarted.stop();
    }
  },
);

onlineTest(
  "a player unlists a match, links a device, renames themselves and removes it",
  async (display, server) => {
    const first = await openWindow(
      display,
      words("play arena --players 1 --option seconds=1 --name ada", server),
    );
    await first.shows("Score");
    const listed = async () => (await server.json("/api/matches")).matches.length;
    await until("the match to be listed", listed);
    await go(first, "End Up Return", "Unlist this match?");
    await go(first, "Down Return", "Score");
    await first.says(/the match is unlisted/);
    await until("the match to be unlisted", async () => !(await listed()));

    await go(first, "End Return End Up Return End Return", "Account (1)");
    await first.press("Return");
    await until("a link code", async () => {
      await first.press("ctrl+c");
      return /the code is copied/.test(first.stderr);
    });
    const second = await openWindow(display, ["--server", server.address]);
    await go(second, "End Up Return End Return", "Account (0)");
    await second.press("Down Return ctrl+v Return");
    await second.shows("Account (2)");
    await first.shows("Account (2)");
    await second.press("Down Return");
    await second.type("Ada L");
    await second.says(/you now play as Ada L/);
    const saved = JSON.parse(readFileSync(join(second.home, "reprise/settings.json"), "utf8"));
    assert.equal(saved.name, "Ada L");
    await go(second, "Down Return Return", "Account (1)");
    await first.shows("No connection");
    await first.quit();

    await succeed(
      start("reprise-server", ["announce", "Back at 9 & 100%s"], { home: server.home }).exited,
    );
    await second.says(/Announcement: Back at 9 & 100%s\n/);
    await second.quit();
  },
);
