// The real window, with two hosts.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { openWindow, startDisplay } from "../desktop/window.js";
import { matchWhen, play } from "../server/fixtures.js";
import { until } from "../support/programs.js";
import { startCluster } from "./nodes.js";

test("the lobby has every host and its rooms, and a code works at any", async (t) => {
  const { east, west } = await startCluster(t, { east: "host", west: "host" });
  const display = await startDisplay();
  t.after(() => display.stop());
  const words = "play arena --players 2 --option seconds=1 --invite-only --name ada".split(" ");
  const inviter = await openWindow(display, [...words, "--server", east.address]);
  const [, code] = await inviter.says(/room code: (\w+)/);

  const browser = await openWindow(display, ["--server", west.address]);
  await browser.press("Down Return");
  await browser.shows("Lobby (1)");
  const settings = join(browser.home, "reprise/settings.json");
  await until("the other host to be chosen", async () => {
    await browser.click(480, 100);
    return existsSync(settings) && JSON.parse(readFileSync(settings)).server === east.address;
  });
  await browser.shows("Lobby (1)");
  await browser.quit();

  const guest = play(t, west, `arena --players 1 --join ${code} --names guest`);
  await display.xdotool("windowfocus", "--sync", inviter.id);
  await inviter.press("Return");
  const { players } = await matchWhen(east, await guest.match(), (m) => m.status === "finished");
  assert.deepEqual(
    players.map(({ name }) => name),
    ["ada", "guest"],
  );
  await inviter.quit();
});
