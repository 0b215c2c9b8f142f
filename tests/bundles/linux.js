// The Linux bundle, in a system that has only what every desktop has.
import assert from "node:assert/strict";
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import { replaysIn, startDisplay } from "../desktop/window.js";
import { games } from "../golden/games.js";
import { build, launch, reprise, startServer, succeed, until } from "../support/programs.js";
import { assertSameHashes, focusWindow, unpack, version } from "./fixtures.js";

const DESKTOP = "libx11-6,libxext6,libfontconfig1,libcurl4";

/** Made once, from the mirror that apt uses. */
async function bareSystem() {
  const cache = process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache");
  const path = join(cache, "reprise/bare-system");
  if (existsSync(path)) return path;
  const query = ["indextargets", "--format", "$(CODENAME) $(REPO_URI)", "Label: Debian"];
  const [release, mirror] = (await succeed(launch("apt-get", query).exited)).split(/\s/);
  mkdirSync(dirname(path), { recursive: true });
  const draft = mkdtempSync(`${path}.`);
  const options = ["--variant=minbase", `--include=${DESKTOP}`, release, draft, mirror];
  const { status, stdout, stderr } = await launch("/usr/sbin/debootstrap", options).exited;
  assert.equal(status, 0, stdout + stderr);
  renameSync(draft, path);
  return path;
}

const root = await bareSystem();
const home = mkdtempSync(join(root, "home/player-"));
const folder = await unpack(join(build, `reprise-${version}-linux.tar.gz`), home);
const inside = (path) => path.slice(root.length);

// The loader finds the program's own folder through /proc.
const enter = [`--mount-proc=${root}/proc`, "/usr/sbin/chroot", root];
const start = (name, args, env) =>
  launch("unshare", [...enter, inside(join(folder, name)), ...args], {
    env: { PATH: "/usr/bin", XDG_DATA_HOME: inside(home), ...env },
  });

await test("it needs glibc 2.35, and only a desktop's libraries", async () => {
  const headers = await succeed(launch("objdump", ["-p", join(folder, "reprise")]).exited);
  const minors = [...headers.matchAll(/GLIBC_2\.(\d+)/g)].map(([, minor]) => Number(minor));
  assert.equal(Math.max(...minors), 35);
  for (const [, name] of headers.matchAll(/NEEDED +(\S+)\.so/g)) {
    assert.match(name, /^(lib(c|m|curl|fontconfig|freetype|fribidi)|ld-linux-x86-64)$/);
  }
});

await test("its games give the golden hashes", async () => {
  for (const game of games.filter(({ folder }) => folder.startsWith("common"))) {
    await assertSameHashes(game, (paths) => {
      const copies = paths.map((path) => join(home, basename(path)));
      for (const [index, path] of paths.entries()) copyFileSync(path, copies[index]);
      return succeed(start("reprise", ["verify", ...copies.map(inside)]).exited);
    });
  }
});

await test("its window plays online by real keys", async (t) => {
  const [display, server] = [await startDisplay(), await startServer()];
  const play = ["play", "heights", "--players", 1, "--server", server.address];
  const app = start("start.sh", play, display.env);
  t.after(() => Promise.all([app.stop(), server.stop()]).then(() => display.stop()));
  await focusWindow(display, app, "Heights");
  await until("the press to be confirmed", async () => {
    await display.xdotool("key", "--delay", 200, "space");
    const [replay] = replaysIn(home);
    return replay && /jump/.test((await reprise(["inputs", replay, "--seat", 1])).stdout);
  });
});

await test("a missing library is named", async () => {
  rmSync(join(folder, "lib/libfribidi.so.0"));
  const { status, stderr } = await start("start.sh", []).exited;
  assert.match(stderr, /Install what is missing.*libfribidi/s);
  assert.equal(status, 1);
});

rmSync(home, { recursive: true });
