// A game's own downloads, made from an installed Reprise.
import assert from "node:assert/strict";
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { install, Terminal } from "../sdk/projects.js";
import { launch, source, succeed, until } from "../support/programs.js";
import { focusWindow, startWine, unpack } from "./fixtures.js";

await test("one target makes a game's downloads, with its title, icon and server", async (t) => {
  const author = new Terminal(await install());
  await author.run("reprise new coin-rush");
  author.cd("coin-rush");
  await author.run("cmake -B build && cmake --build build");
  const server = await author.serve(t);
  const { id } = await author.playOnline(server, "coin-rush");

  const [lists, icon] = ["CMakeLists.txt", "icon.png"].map((name) => join(author.cwd, name));
  copyFileSync(join(source, "common/games/caverns/art/crystal.png"), icon);
  const choices = `TITLE "Ada's Rush; \\"Deluxe\\"" ICON icon.png SERVER ${server.address}`;
  writeFileSync(lists, readFileSync(lists, "utf8").replace(/TITLE .*(?=\))/, choices));
  await author.run("cmake --build build --target bundles");

  const linux = await unpack(join(author.cwd, "build/coin-rush-1-linux.tar.gz"));
  const record = ["simulate", "coin-rush", "-o", join(linux, "match.rpl")];
  await succeed(launch(join(linux, "coin-rush"), record).exited);

  const windows = await unpack(join(author.cwd, "build/coin-rush-1-windows.zip"));
  const program = join(windows, "coin-rush.exe");
  assert.deepEqual(readdirSync(join(windows, "games")), ["coin-rush-1.dll", "coin-rush-1.wasm"]);
  const icons = await succeed(launch("wrestool", ["--list", "--type=3", program]).exited);
  assert(icons.includes(`size=${readFileSync(icon).length}]`), icons);
  const wine = await startWine();
  t.after(() => wine.stop());
  await succeed(wine.start([program, "verify", record.at(-1)]).exited);

  // No server is named, so only the bundle's own can have this match.
  const app = wine.start([program, "watch", id]);
  const window = await focusWindow(wine.display, app, "Deluxe");
  await until("the match", async () => {
    assert.equal(app.status, undefined, app.stderr);
    const title = await wine.display.xdotool("getwindowname", window);
    return /^Coin-rush.* - Ada's Rush; "Deluxe"$/.test(title);
  });
  assert.deepEqual(readdirSync(join(wine.data, "reprise-coin-rush/servers")).length, 1);
});
