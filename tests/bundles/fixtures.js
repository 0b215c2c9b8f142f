// Unpacking bundles, and running them under Wine.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { startDisplay } from "../desktop/window.js";
import { filesIn, replayFolderOf } from "../golden/games.js";
import { launch, output, scratch, source, succeed, until } from "../support/programs.js";

export const [, version] = readFileSync(join(source, "CMakeLists.txt"), "utf8").match(
  /Reprise VERSION (\S+)/,
);

/** Unpacks an archive under a path with spaces and non-Latin letters, and gives its one folder. */
export async function unpack(archive, parent = scratch()) {
  const cwd = join(parent, "Мои игры 游戏");
  mkdirSync(cwd);
  await succeed(launch("cmake", ["-E", "tar", "xf", archive], { cwd }).exited);
  const [folder, ...others] = readdirSync(cwd);
  assert.deepEqual(others, []);
  return join(cwd, folder);
}

/** `verify(folder, names)` must print what this system's own program does of a game's replays. */
export async function assertSameHashes(game, verify) {
  const paths = filesIn(replayFolderOf(game), /\.rpl$/);
  const hashes = (text) => text.match(/hash \w+/g);
  const expected = hashes(await output("verify", ...paths));
  assert.equal(expected.length, paths.length);
  assert.deepEqual(hashes(await verify(paths)), expected);
}

/** Waits for the window of a running program whose title fits `pattern`, and gives it the keys. */
export async function focusWindow(display, program, pattern) {
  const id = await until(`a window called ${pattern}`, () => {
    assert.equal(program.status, undefined, program.stderr);
    return display.xdotool("search", "--onlyvisible", "--limit", 1, "--name", pattern);
  });
  await display.xdotool("windowfocus", "--sync", id);
  return id;
}

/** A new Windows, with a display of its own. Stop it when done. */
export async function startWine() {
  const display = await startDisplay();
  const prefix = scratch();
  const { SDL_VIDEODRIVER: _, ...settings } = display.env;
  const env = {
    ...process.env,
    ...settings,
    LC_ALL: "C.UTF-8",
    WINEPREFIX: prefix,
    WINEDEBUG: "-all",
    WINEDLLOVERRIDES: "mscoree,mshtml=;winemenubuilder.exe=d",
  };
  const start = (args, options) => launch("/usr/lib/wine/wine64", args, { env, ...options });
  // Wine's services would hold on to the pipes of the first program.
  const server = launch("wineserver", ["--foreground", "--persistent"], { env, stdio: "ignore" });
  await succeed(start(["wineboot", "--init"], { stdio: "ignore" }).exited);
  return {
    display,
    start,
    data: join(prefix, "drive_c/users", userInfo().username, "AppData/Roaming"),
    async stop() {
      await server.stop("SIGINT"); // It ends its programs first.
      await display.stop();
    },
  };
}
