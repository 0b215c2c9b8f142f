// A game that is made and built outside the checkout plays online in browsers, with no code for it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { install, Terminal } from "../sdk/projects.js";
import { startBrowser } from "./fixtures.js";
import { begin, finishInStep, inputsOf, joinAs, press, roomLink } from "./rooms.js";

await test("a game from `reprise new` is played by two browsers, and by one with a desktop", async (t) => {
  const author = new Terminal(await install());
  await author.run("reprise new coin-rush");
  author.cd("coin-rush");
  await author.run("cmake -B build && cmake --build build");
  const server = await author.serve(t);
  const games = ["--games", join(author.cwd, "build/games")];
  const browser = await startBrowser();

  const ada = await browser.visit(t, `${server.url}/play/coin-rush`);
  await ada.getByLabel("Round time").fill("5");
  await press(ada, "Play with friends");
  await ada.waitForURL("**/rooms/*");
  await joinAs(ada, "Ada");
  const link = await roomLink(ada);
  const grace = await browser.visit(t, link);
  t.after(() => browser.close());
  await joinAs(grace, "Grace");
  const id = await begin(ada, grace);
  await grace.keyboard.down("ArrowLeft");
  await finishInStep(server, id, [ada, grace], games);
  assert.match(await inputsOf(server, id, 2, games), /x=-1/);

  await press(grace, "Leave");
  await ada.getByText("Free seat").waitFor();
  const flags = `--games build/games --server ${server.address} --join ${link.split("/").at(-1)}`;
  const desktop = author.run(`reprise bots coin-rush ${flags} --json`);
  await press(ada, "Rematch");
  const lines = (await desktop).trim().split("\n").map(JSON.parse);
  assert.equal(lines.at(-1).desyncs, 0);
  await ada.locator(`#stage[data-match="${lines[0].match}"]`).waitFor();
  await finishInStep(server, lines[0].match, [ada], games);
});
