// The window and `render`, on replays and folders far beyond the usual size. The window's times
// include those of xdotool.
import { copyFileSync, linkSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { openWindow, startDisplay } from "../desktop/window.js";
import { output, scratch } from "../support/programs.js";

const MATCHES = [
  ["One minute", "arena --players 2 --option seconds=60"],
  ["Ten hours", "arena --players 2 --option seconds=36000"],
  ["128 seats, ten minutes", "arena --players 128 --option seconds=600"],
  ["1 MiB state, ten hours", "vast --option seconds=36000"],
];
const FILES = 100000;
const LINKS_TO_A_FILE = 10000;

function print(label, figure) {
  console.log(`  ${label.padEnd(34)} ${figure}`);
}

async function time(label, work) {
  const start = performance.now();
  const result = await work();
  print(label, `${(performance.now() - start).toFixed(0).padStart(6)} ms`);
  return result;
}

async function quit(app) {
  const [, peak] = readFileSync(`/proc/${app.child.pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/);
  print("peak memory", `${(peak / 1024).toFixed(0).padStart(6)} MiB`);
  await app.quit();
}

async function opened(display, args, title, options) {
  const app = await openWindow(display, args, options);
  await app.shows(title);
  return app;
}

function timeKeys(label, app, keys, title) {
  return time(label, () => app.press(keys).then(() => app.shows(title)));
}

async function view(display, path, ticks) {
  const app = await time("open", () => opened(display, ["replay", path], /replay$/));
  await timeKeys("first seek, to the end", app, "End", new RegExp(`tick ${ticks}\\)`));
  await timeKeys("seek to the middle", app, "5", new RegExp(`tick ${ticks / 2}\\)`));
  await timeKeys("step back", app, "comma", new RegExp(`tick ${ticks / 2 - 1}\\)`));
  await quit(app);

  const impatient = await opened(display, ["replay", path], /replay$/);
  await timeKeys("leave during the first seek", impatient, "End Escape", "Reprise");
  await impatient.quit();
}

async function render(path, draws) {
  const to = (name) => ["-o", join(scratch(), name)];
  await time("render .html", () => output("render", path, ...to("a.html")));
  if (!draws) return;
  await time("render .png of the end", () => output("render", path, ...to("a.png")));
  await time("render .mp4 of 5 s", () => output("render", path, "--ticks", 300, ...to("a.mp4")));
}

async function browse(display, label, count, fill) {
  console.log(label);
  const home = scratch();
  mkdirSync(join(home, "reprise/replays"), { recursive: true });
  fill((index) => join(home, `reprise/replays/${index}.rpl`));
  const app = await opened(display, [], "Reprise", { home });
  await timeKeys("open the replay menu", app, "Down Down Down Return", `Replays (${count})`);
  await timeKeys("leave it", app, "Escape", "Reprise");
  await quit(app);
}

const display = await startDisplay("1152x720");
const paths = [];
for (const [label, setup] of MATCHES) {
  const path = join(scratch(), "match.rpl");
  await output("simulate", ...setup.split(" "), "--seed", 1, "-o", path);
  paths.push(path);
  console.log(`${label}, ${(statSync(path).size / 1e6).toFixed(2)} MB`);
  const { ticks, game } = JSON.parse(await output("info", path, "--json"));
  await view(display, path, ticks);
  await render(path, game !== "vast");
}
await browse(display, "A new folder of those four", paths.length, (name) => {
  for (const [index, path] of paths.entries()) copyFileSync(path, name(index));
});
await browse(display, `A new folder of ${FILES} replays`, FILES, (name) => {
  for (let index = 0; index < FILES; index++) {
    const original = index - (index % LINKS_TO_A_FILE);
    if (index === original) copyFileSync(paths[0], name(index));
    else linkSync(name(original), name(index));
  }
});
await display.stop();
