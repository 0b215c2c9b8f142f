// Drives the real window, on an X server of its own.
import assert from "node:assert/strict";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  launch,
  output,
  reprise,
  scratch,
  start,
  startServer,
  testGames,
  until,
} from "../support/programs.js";

export const WIDTH = 960;
export const HEIGHT = 600;

/** Starts Xvfb, with one pixel to a unit of the menus unless told otherwise. Stop it when done. */
export async function startDisplay(size = `${WIDTH}x${HEIGHT}`) {
  const args = ["-displayfd", 1, "-screen", 0, `${size}x24`, "-nolisten", "tcp", "-noreset"];
  const display = launch("Xvfb", args);
  const [number] = await until("Xvfb", () => display.stdout.match(/^\d+(?=\n)/));
  const suppressions = join(scratch(), "leaks.txt");
  writeFileSync(suppressions, "leak:libdbus-1.so\n"); // SDL does not free all that it asks it for.
  display.env = {
    DISPLAY: `:${number}`,
    SDL_VIDEODRIVER: "x11",
    SDL_AUDIODRIVER: "dummy",
    SDL_RENDER_DRIVER: "software",
    SDL_FRAMEBUFFER_ACCELERATION: "0",
    DBUS_SESSION_BUS_ADDRESS: "disabled:",
    LSAN_OPTIONS: `suppressions=${suppressions}:print_suppressions=0`,
  };
  display.xdotool = async (...words) =>
    (
      await launch("xdotool", words, { env: { ...process.env, ...display.env } }).exited
    ).stdout.trim();
  await display.xdotool("mousemove", WIDTH - 1, 0);
  return display;
}

/** A test with a display of its own. */
export function windowTest(name, body, size) {
  test(name, async () => {
    const display = await startDisplay(size);
    await body(display).finally(() => display.stop());
  });
}

/** A test with a display and a server of its own. */
export function onlineTest(name, body, args = []) {
  windowTest(name, async (display) => {
    const server = await startServer({ args });
    await body(display, server).finally(() => server.stop());
  });
}

/** Starts `reprise` on a display, and waits for its window. */
export async function openWindow(display, args, { home = scratch(), env, games = testGames } = {}) {
  const app = start("reprise", [...args, "--games", games], {
    home,
    env: { ...display.env, ...env },
  });
  const whileRunning = (what, check) =>
    until(what, () => {
      assert.equal(app.status, undefined, `it exited before ${what}: ${app.stderr}`);
      return check();
    });
  const id = await whileRunning("its window", () =>
    display.xdotool(
      "search",
      "--all",
      "--onlyvisible",
      "--pid",
      app.child.pid,
      "--name",
      "Reprise",
    ),
  );
  await display.xdotool("windowfocus", "--sync", id);
  return Object.assign(app, {
    home,
    id,
    focus: () => display.xdotool("windowfocus", "--sync", id),
    /** Taps keys, by xdotool's names. */
    press: (keys) => display.xdotool("key", ...keys.split(" ")),
    /** Types a text, and then Enter. */
    type: (text) => display.xdotool("type", `${text}\r`),
    click: (x, y) => display.xdotool("mousemove", "--window", id, x, y, "click", 1),
    /** Waits until the title, without " - Reprise", is this text or fits this pattern. */
    async shows(wanted) {
      let title;
      const fits = async () => {
        title = (await display.xdotool("getwindowname", id)).replace(" - Reprise", "");
        return wanted instanceof RegExp ? title.match(wanted) : title === wanted;
      };
      return whileRunning(`the title ${wanted}`, fits).catch((error) => {
        throw new Error(`${error.message}; the title is "${title}"`);
      });
    },
    /** Waits for a message on screen, which is logged too. */
    says: (pattern) => whileRunning(`the message ${pattern}`, () => app.stderr.match(pattern)),
    async quit() {
      assert.equal((await app.stop()).status, 0, app.stderr);
    },
  });
}

/** The path of a replay that `reprise simulate` makes. */
export async function simulated(...args) {
  const path = join(scratch(), "match.rpl");
  await output("simulate", ...args, "-o", path);
  return path;
}

/** The paths of the replays in a data folder, oldest first. */
export function replaysIn(home) {
  const folder = join(home, "reprise/replays");
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  return names.filter((name) => name.endsWith(".rpl")).map((name) => join(folder, name));
}

/** The match object of a replay, which must be whole and true. */
export async function verified(path) {
  await output("verify", path);
  return JSON.parse(await output("info", path, "--json"));
}

/** Runs a command that must fail to begin, with one line that fits `cause`. */
export async function assertCannotBegin(args, cause, options) {
  const { status, stderr } = await reprise([...args, "--games", testGames], options);
  assert.match(stderr, cause);
  assert.match(stderr, /^reprise: .*\n$/);
  assert.equal(status, 1);
}
