// The interface between page and build, with no browser.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Build } from "../../web/js/build.js";
import { build as built, reprise, scratch, succeed } from "../support/programs.js";
import { inspect, runner, runnerBuild, simulate } from "./fixtures.js";

const module = await WebAssembly.compile(runnerBuild(1));
const replay = await simulate(["runner", "--names", 'A "b" \\,Zoë', "--option", "seconds=35"]);
const setup = { mode: 0, seats: 2, seed: 7n, name: "ada", matchOptions: [10], seatOptions: [] };

async function fed(bytes) {
  const build = await Build.open(module);
  build.feed(bytes);
  build.seek(Number.POSITIVE_INFINITY);
  return build;
}

function play(build, ticks) {
  for (let i = 0; i < ticks; i++) {
    build.control(0, build.match().tick % 7 < 3);
    build.step();
  }
}

test("a build imports nothing, and keeps every export of interface 1", () => {
  const names = WebAssembly.Module.exports(module).map(({ name }) => name);
  const first = `abandon control describe draw feed inbox interface log marks memory point resume
    seek sound start step survey`.split(/\s+/);
  assert.deepEqual(WebAssembly.Module.imports(module), []);
  assert.deepEqual(
    first.filter((name) => !names.includes(name)),
    [],
  );
});

test("every field of interface 1 is in the replies", async () => {
  const path = join(built, "lib/reprise/games/heights-1.wasm");
  const build = await Build.open(readFileSync(path));
  build.feed((await simulate(["heights", "--seed", 1, "--ticks", 600])).bytes);
  const orders = [];
  for (let tick = 0; tick < 600; tick++) {
    build.seek(tick);
    orders.push(...build.sound({ role: "replay", follow: 0 }, true));
  }
  const { game } = build;
  for (const [reply, fields] of [
    [game, "name title summary version tick_rate draws sounds has_bot seat_options"],
    [game.modes[0], "name title min_seats max_seats"],
    [(await Build.open(module)).game.match_options[0], "name title preset min max choices modes"],
    [game.controls[0], "name kind keys negative_keys pad min max columns rows"],
    [game.columns[0], "name title unit"],
    [game.mark_kinds[0], "kind title"],
    [game.assets[0], "name kind address size"],
    [build.match(), "tick state_hash status stats mode started_at length fault"],
    [build.match().players[0], "seat name bot present score place team controls"],
    [orders[0], "action channel asset loop volume pan offset_seconds"],
  ]) {
    assert.deepEqual(
      fields.split(" ").filter((field) => !(field in reply)),
      [],
    );
  }
});

test("a build of a later interface is refused", () => {
  const { exports } = new WebAssembly.Instance(module);
  const later = { exports: { ...exports, interface: () => 2 } };
  assert.throws(() => new Build(later), /needs a newer Reprise/);
});

test("a replay fed a byte at a time ends as it does natively", async () => {
  const build = await Build.open(module);
  assert.equal(build.match(), null);
  for (const byte of replay.bytes) {
    build.feed(Uint8Array.of(byte));
    build.seek(Number.POSITIVE_INFINITY);
  }
  const { tick, state_hash, status, fault, stats, players } = build.match();
  assert.deepEqual(
    [tick, state_hash, status, fault, stats],
    [replay.ticks, replay.state_hash, "finished", null, replay.stats],
  );
  assert.deepEqual(
    players.map(({ present, controls, outcome, ...result }) => result),
    replay.players.map(({ ranked, ...result }) => result), // Only a server ranks.
  );
  assert.deepEqual(
    build.marks().slice(),
    [600, 1200, 1800].map((at) => ({ tick: at, seat: -1, title: "Lap" })),
  );
});

test("what is no replay of this build is refused with the cause", async () => {
  await assert.rejects(fed(Buffer.from("<html>")), /not a Reprise replay/);
  const newer = await simulate(["runner"], runner(2));
  await assert.rejects(fed(newer.bytes), /needs runner version 2, not runner version 1/);
  assert.equal((await fed(replay.bytes.subarray(0, 9))).error(), "truncated in its header");
});

test("a match that is played, saved and resumed is the one played straight through", async () => {
  const [straight, before, after] = await Promise.all([1, 2, 3].map(() => Build.open(module)));
  straight.start(setup);
  play(straight, 600);
  before.start(setup);
  play(before, 333);
  after.resume(before.log(), 333);
  assert.equal(after.match().state_hash, before.match().state_hash);
  play(after, 600 - 333);
  assert.deepEqual(after.match(), straight.match());
  assert.equal(after.step(), false);

  const path = join(scratch(), "played.rpl");
  writeFileSync(path, after.log());
  await succeed(reprise(["verify", path, ...runner(1)]));
  assert.equal((await inspect(path)).state_hash, straight.match().state_hash);
});

test("a tap between two ticks counts", async () => {
  const build = await Build.open(module);
  build.start(setup);
  build.control(0, 1);
  build.control(0, 0);
  for (let i = 0; i < 5; i++) build.step();
  assert.equal(build.match().players[0].score, 1);
});

test("a setup that the game does not allow is refused, and the match goes on", async () => {
  const build = await Build.open(module);
  build.start(setup);
  play(build, 10);
  assert.throws(() => build.start({ ...setup, seats: 500 }), /1 to 4 players, not 500/);
  assert.throws(() => build.start({ ...setup, mode: 3 }), /no mode 3/);
  assert.throws(() => build.start({ ...setup, matchOptions: [0] }), /option seconds is 0/);
  assert.throws(() => build.start({ ...setup, name: "x".repeat(200) }), /a name needs/);
  assert.equal(build.match().tick, 10);
});

test("a game's prompts name the key that the page gives, and only to its player", async () => {
  const build = await Build.open(readFileSync(join(built, "lib/reprise/games/lines-1.wasm")));
  build.start({ ...setup, seats: 1, matchOptions: [180] });
  const undo = build.game.controls.findIndex(({ name }) => name === "undo");
  build.nameKey(undo, false, "Backspace");
  build.nameKey(undo, false, "Q");
  const drawn = (role) => Buffer.from(build.draw({ role, follow: 0 }, 800, 600, 1));
  assert.ok(drawn("player").includes(" Q undoes."));
  assert.ok(!drawn("replay").includes("undoes"));
});
