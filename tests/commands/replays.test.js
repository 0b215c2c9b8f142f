// simulate, info, inputs and verify, as a user runs them.
import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { reprise, scratch, succeed, testGames } from "../support/programs.js";

const home = scratch();
const run = (line) => reprise([...line.split(" "), "--games", testGames], { home });
const printed = (line) => succeed(run(line));
const write = (name, contents) => writeFileSync(join(home, name), contents);

async function assertRefused(line, status, cause) {
  const result = await run(line);
  assert.equal(result.status, status, line);
  assert.match(result.stderr, cause);
  assert.equal(result.stderr.trimEnd().split("\n").length, 1, result.stderr);
}

const info = async (file) => JSON.parse(await printed(`info ${file} --json`));

test("info gives the setup and results that simulate played", async () => {
  await printed("simulate Arena --names Zoë,b --option seconds=3 --option team=BLUE,red -o a.rpl");
  const match = await info("a.rpl");
  assert.deepEqual([match.status, match.ticks, match.options], ["finished", 180, { seconds: 3 }]);
  assert.deepEqual(
    match.players.map(({ name, team, bot }) => [name, team, bot]),
    [
      ["Zoë", 2, true],
      ["b", 1, true],
    ],
  );
  assert.match(await printed("verify a.rpl"), new RegExp(`ok, 180 ticks.*${match.state_hash}`));
});

for (const game of ["arena", "heights", "lines"]) {
  test(`a seat's inputs in ${game}, played as a script, give the same match`, async () => {
    await printed(`simulate ${game} --seed 4 --ticks 900 -o bot.rpl`);
    write("seat.txt", await printed("inputs bot.rpl --seat 1"));
    await printed(`simulate ${game} --seed 4 --ticks 900 --inputs seat.txt -o script.rpl`);
    assert.equal((await info("script.rpl")).state_hash, (await info("bot.rpl")).state_hash);
  });
}

test("a script reads the same however it was typed or saved", async () => {
  const clean = "0\n30 move_x=5\n42 move_x=5 fire\n50\n";
  const spellings = [
    clean.replaceAll("\n", "\r\n"),
    clean.replaceAll("\n", "\r"),
    `\ufeff${clean.toUpperCase().trimEnd()}`,
    "# warm-up\n\n  30\tmove_x = +5  # go\n\n042 fire\u00a0move_x=5 \n50\n",
  ];
  for (const spelling of spellings) {
    write("typed.txt", spelling);
    await printed("simulate arena --inputs typed.txt -o typed.rpl");
    assert.equal(await printed("inputs typed.rpl --seat 1"), clean);
  }
});

test("controls that the game lacks are ignored with one warning", async () => {
  write("other.txt", "5 up jump\n9 up action\n");
  const { status, stderr } = await run(
    "simulate heights --inputs other.txt --inputs other.txt -o o.rpl",
  );
  assert.equal(status, 0);
  assert.match(stderr, /^[^\n]*lacks: up, action\n$/);
  assert.equal(await printed("inputs o.rpl --seat 2"), "0\n5 jump\n9\n");
});

test("a bad script is refused with its line, and nothing is written", async () => {
  const scripts = {
    "10\n5 fire\n": /bad.txt: line 2: .*must not go back/,
    "\n1.5 fire\n": /line 2: .*not "1.5"/,
    [`${"1 fire\r\n".repeat(30000)}0\r\n`]: /line 30001: .*must not go back/,
    "3 move_x=99\n": /line 1: move_x needs a whole number from -16 to 16/,
  };
  for (const [script, cause] of Object.entries(scripts)) {
    write("bad.txt", script);
    await assertRefused("simulate arena --inputs bad.txt -o never.rpl", 1, cause);
  }
  assert.ok(!existsSync(join(home, "never.rpl")));
});

test("a truncated replay fails verify, and info and inputs go as far as it does", async () => {
  await printed("simulate arena -o whole.rpl");
  const whole = readFileSync(join(home, "whole.rpl"));
  write("cut.rpl", whole.subarray(0, whole.length / 2));
  const { ticks } = await info("cut.rpl");
  assert.ok(ticks > 250 && ticks < 350);
  await assertRefused("verify cut.rpl", 1, new RegExp(`cut.rpl: truncated at tick ${ticks}`));
  assert.match(await printed("inputs cut.rpl --seat 1"), /^200 /m);
});

test("each failure is one line that names its cause", async () => {
  write("notes.txt", "not a replay");
  await printed("simulate arena -o arena.rpl");
  await assertRefused("verify arena.rpl notes.txt", 1, /notes.txt: not a Reprise replay/);
  await assertRefused("info missing.rpl", 1, /missing.rpl: No such file/);
  await assertRefused("simulate chess -o x.rpl", 1, /unknown game chess; installed:.* heights/);
  await assertRefused("simulate arena -o nowhere/x.rpl", 1, /cannot write nowhere\/x.rpl/);
  const withoutArena = await reprise(["verify", "arena.rpl"], { home });
  assert.match(withoutArena.stderr, /arena version 1 is not installed/);
});

test("wrong usage exits with 2", async () => {
  await assertRefused("dance", 2, /unknown command "dance"/);
  await assertRefused("info", 2, /info needs FILE/);
  await assertRefused("info a.rpl --jsno", 2, /unknown option --jsno/);
  await assertRefused("simulate heights", 2, /needs -o FILE/);
  await assertRefused("simulate heights --players 9 -o x", 2, /1 to 8 players, not 9/);
  await assertRefused(
    "simulate heights --mode fast -o x",
    2,
    /no mode fast; it has: classic, fixed/,
  );
  await assertRefused("simulate arena --option team=green -o x", 2, /any, red, blue/);
  await assertRefused("bots heights", 2, /needs --server/);
});
