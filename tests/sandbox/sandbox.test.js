// A sandboxed game, natively and as the build that a page runs.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Build } from "../../web/js/build.js";
import { startBots } from "../support/bots.js";
import { reprise, scratch, startServer, succeed, until } from "../support/programs.js";
import { folderOf, games, simulate, wasmPath } from "./games.js";

const module = await WebAssembly.compile(readFileSync(wasmPath()));
const WATCHER = { role: "replay", follow: -1 };

const verify = (path, edit) => reprise(["verify", path, "--games", folderOf(edit)]);
const hashOf = async (path, edit) => (await succeed(verify(path, edit))).match(/hash (\w+)/)[1];
const pictureOf = (build, blend = 1) => Buffer.from(build.draw(WATCHER, 1280, 720, blend));

async function watch(path, tick) {
  const build = await Build.open(module);
  build.feed(readFileSync(path));
  build.seek(tick);
  return build;
}

const sound = await simulate();

test("a build reaches the module's hash, however it seeks and draws on the way", async () => {
  assert.equal(sound.status, 0, sound.stderr);
  const build = await watch(sound.path, 0);
  for (const tick of [150, 20, 199, 7, 200]) {
    build.seek(tick);
    assert.match(pictureOf(build).toString(), /plays/);
  }
  const { state_hash, fault, tick } = build.match();
  assert.deepEqual([tick, fault, state_hash], [200, null, await hashOf(sound.path)]);
});

test("rp_smooth finds the previous value of a field on the heap", async () => {
  const build = await watch(sound.path, 10);
  const CLIP_SIZE = 32;
  const leftAt = (blend) => pictureOf(build, blend).readFloatLE(CLIP_SIZE + 12);
  assert.deepEqual([0, 0.5, 1].map(leftAt), [90, 95, 100]);
});

test("render paints it", async () => {
  const picture = join(scratch(), "picture.png");
  const { status, stderr } = await reprise(["render", sound.path, ...games, "-o", picture]);
  assert.deepEqual([status, stderr], [0, ""]);
});

test("what it prints reaches the terminal, and not the command's output", async () => {
  const { stdout, stderr } = await simulate("fault=print", "length=40");
  assert.match(stderr, /^tick 30 of the game$/m);
  assert.doesNotMatch(stdout, /of the game/);
});

for (const [fault, message] of Object.entries({
  pointer: /update, in misbehave\(\), crashed: a bad pointer/,
  null: /update crashed: it wrote through a null pointer/,
  abort: /update, in misbehave\(\), crashed: abort\(\)/,
  loop: /update, in misbehave\(\), did not return within its budget/,
  recursion: /update, in misbehave\(\), crashed: its calls nest too deep/,
  memory: /update, in misbehave\(\), ran out of memory: .* is 4096K; try MEMORY 8M/,
  division: /update, in misbehave\(\), crashed: a division by zero/,
  function: /update, in misbehave\(\), crashed: a bad function pointer/,
  exit: /update, in misbehave\(\), called exit\(\)/,
})) {
  test(`a trap ends the match, and its replay reproduces it: ${fault}`, async () => {
    const { path, stderr } = await simulate(`fault=${fault}`);
    assert.match(stderr, message);
    const verified = await verify(path);
    assert.equal(verified.status, 1);
    assert.match(verified.stderr, /at tick 30, /);
    assert.match(verified.stderr, message);
    assert.match((await watch(path, 30)).match().fault, message);
  });
}

test("a page's own match ends at a trap, and its picture says why", async () => {
  const build = await Build.open(module);
  const setup = { mode: 0, seats: 2, seed: 1n, name: "Ada", seatOptions: [] };
  build.start({ ...setup, matchOptions: [1, 200] });
  while (build.step());
  assert.deepEqual([build.match().tick, build.match().status], [30, "interrupted"]);
  assert.match(pictureOf(build).toString(), /in misbehave\(\), crashed/);
});

for (const [fault, message] of Object.entries({
  "draw-text": /draw crashed: a bad pointer/,
  "draw-path": /draw handed over a bad pointer/,
  "draw-loop": /draw, in misbehave\(\), did not return/,
})) {
  test(`a bad scene is reported and harms nothing: ${fault}`, async () => {
    const { path } = await simulate(`fault=${fault}`, "length=5");
    const rendered = await reprise(["render", path, ...games, "-o", join(scratch(), "a.png")]);
    assert.equal(rendered.status, 0, rendered.stderr);
    assert.match(rendered.stderr, message);
    assert.match(pictureOf(await watch(path, 5)).toString(), message);
  });
}

test("check names a trap", async () => {
  const { status, stdout, stderr } = await reprise(["check", "ordinary", ...games, "--ticks", 40]);
  assert.equal(status, 1);
  assert.match(stdout + stderr, /at tick \d+, (update|draw)/);
});

test("a replay outlives an edit to draw, but not one to the rules", async () => {
  assert.notEqual(await hashOf(sound.path, "redrawn"), await hashOf(sound.path));
  assert.match((await verify(sound.path, "rescored")).stderr, /differs from tick/);
});

test("a server recovers a match after a crash and an edit to draw, and keeps its archive", async (t) => {
  const home = scratch();
  const first = await startServer({ home, args: games });
  t.after(() => first.stop("SIGKILL"));
  const play = (server, edit, length) =>
    startBots(
      server.address,
      ["ordinary", "--games", folderOf(edit), "--players", 1, "--option", `length=${length}`],
      { home },
    );
  await play(first, undefined, 20).summary();
  const before = play(first, undefined, 240);
  const id = await before.match();
  await until("saved ticks", async () => (await first.json(`/api/matches/${id}`)).ticks > 30);
  await Promise.all([first.stop("SIGKILL"), before.stop("SIGKILL")]);

  const second = await startServer({
    home,
    port: first.port,
    args: ["--games", folderOf("redrawn")],
  });
  t.after(() => second.stop());
  const after = play(second, "redrawn", 240);
  assert.equal(await after.match(), id);
  assert.equal((await after.summary()).desyncs, 0);
  await until("the end", async () => (await second.json(`/api/matches/${id}`)).status !== "live");
  const { matches } = await second.json("/api/matches");
  assert.deepEqual(
    matches.map(({ status }) => status),
    ["finished", "finished"],
  );
  const path = join(scratch(), "match.rpl");
  const replay = await fetch(`${second.url}/matches/${id}.rpl`);
  writeFileSync(path, new Uint8Array(await replay.arrayBuffer()));
  for (const edit of [undefined, "redrawn"]) await succeed(verify(path, edit));
});

test("a server", async (t) => {
  const server = await startServer({ args: games });
  t.after(() => server.stop());
  const play = (words, edit) =>
    startBots(server.address, ["ordinary", "--games", folderOf(edit), ...words.split(" ")]);

  await t.test("ends only the match that traps", async () => {
    const healthy = play("--players 2 --option length=240");
    await healthy.match();
    for (const fault of ["pointer", "loop"]) {
      const player = play(`--option fault=${fault}`);
      const id = await player.match();
      const said = new RegExp(`${id} .* interrupted at tick 30: update, in misbehave`);
      await until("the fault's message", () => said.test(server.stderr));
      assert.match((await player.exited).stderr, /ordinary: update, in misbehave/);
    }
    assert.equal((await healthy.summary()).desyncs, 0);
    const status = async () => (await server.json(`/api/matches/${await healthy.match()}`)).status;
    await until("the match to be stored", async () => (await status()) === "finished");
  });

  await t.test("refuses a player with another build", async () => {
    const { status, stderr } = await play("--players 1", "redrawn").exited;
    assert.notEqual(status, 0);
    assert.match(stderr, /you have build \w{16} of ordinary, and need the server's/);
  });

  await t.test("takes an upload", async () => {
    const body = readFileSync(sound.path);
    const response = await fetch(`${server.url}/api/matches`, { method: "POST", body });
    assert.equal(response.status, 201, await response.text());
  });
});
