// The games on Debian's Box2D and Lua. Each is fetched and built on first use, as its author would
// build it, and kept under the build folder.
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { engineSources, fileSources, filesIn } from "../golden/games.js";
import { openPage } from "../support/browser.js";
import { build, launch, scratch, source, succeed } from "../support/programs.js";

export const run = (command, ...args) => succeed(launch(command, args).exited);

export const shove = { name: "shove", project: "docs/shove", library: "box2d", variable: "BOX2D" };
export const swarm = {
  name: "swarm",
  project: "tests/libraries/swarm",
  library: "lua5.4",
  variable: "LUA",
};

/** Returns the game's build folder, whose games/ holds the results. */
export async function buildGame({ name, project, library, variable }) {
  const sources = join(build, "sources", library);
  const folder = join(build, "libraries", name);
  await run("sh", join(source, "docs/debian-source.sh"), library, sources);
  const settings = [`-DCMAKE_PREFIX_PATH=${build}`, `-D${variable}=${sources}`];
  await run("cmake", "-G", "Ninja", "-S", join(source, project), "-B", folder, ...settings);
  await run("cmake", "--build", folder, "-j", availableParallelism());
  return folder;
}

const armFlags = [
  "-O2",
  ...readFileSync(join(build, "tests/golden/arithmetic-flags.txt"), "utf8").split(";"),
  ...["common", "common/include"].map((path) => `-I${join(source, path)}`),
  ...["-idirafter", join(build, "wasm/include"), "-idirafter", "/usr/include"],
];
const compileForArm = (...args) => run("aarch64-linux-gnu-gcc", ...armFlags, ...args);
let armRewinder;

/** Compiles rewinder.c and the rules in a game's build folder for arm64, and runs them. */
export async function rewindOnArm({ name }, folder, replay) {
  if (!armRewinder) {
    armRewinder = join(scratch(), "rewinder");
    const folders = ["common/core", "common/sandbox"].map((path) => join(source, path));
    const sources = folders.flatMap((path) => filesIn(path, /\.c$/));
    sources.push(join(source, "tests/libraries/rewinder.c"), ...fileSources, ...engineSources);
    await compileForArm(...sources, "-lm", "-o", armRewinder);
  }
  const [generated, module] = [join(folder, `${name}-generated`), join(folder, "arm64.so")];
  const flags = ["-w", "-fno-math-errno", "-shared", "-fPIC", "-iquote", generated];
  await compileForArm(...flags, join(generated, "module.c"), "-lm", "-o", module);
  return run("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", armRewinder, module, replay);
}

/** Opens a page of `server` in which `window.build` is the game's build, holding `replay`. */
export async function openBuild(browser, server, wasm, replay) {
  const page = await openPage(browser, `${server.url}/live`);
  const files = [wasm, replay].map((path) => readFileSync(path, "base64"));
  await page.evaluate(async (texts) => {
    const [module, log] = texts.map((text) => Uint8Array.from(atob(text), (c) => c.charCodeAt(0)));
    const { Build } = await import("/static/build.js");
    window.build = await Build.open(module);
    window.build.feed(log);
  }, files);
  return page;
}
