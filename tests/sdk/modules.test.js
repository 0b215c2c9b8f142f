import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { reprise, scratch } from "../support/programs.js";
import { compileFlatStarter } from "./projects.js";

/** Compiles the starter game, after an edit, into a folder. */
function compile(folder, file, version, ...edits) {
  compileFlatStarter(join(folder, file), { version, edits });
}

test("each unusable module is refused by name, and the other games still load", async () => {
  const home = scratch();
  const refusals = [
    ["foreign.so", ["rp_game reprise_game", "rp_game other"], /not a game module/],
    ["newer.so", ["= RP_INTERFACE_VERSION", "= RP_INTERFACE_VERSION + 1"], /upgrade Reprise/],
    ["seats.so", [".max_seats = SEATS", ".max_seats = 1"], /min_seats <= max_seats/],
    [
      "option.so",
      [".preset = 20", '$&, .modes = {(const char *[]){"duel"}, 1}'],
      /for duel, which is no mode/,
    ],
    ["twice.so", [".controls =", ".seat_options = RP_LIST(options), $&"], /both named seconds/],
    ["rules.so", [".update = update,", ""], /needs init, update and report/],
    ["huge.so", ["sizeof(world)", "1 << 21"], /state_size is 2097152/],
    [
      "asset.so",
      ["static void init(", "extern rp_asset hero_png; rp_asset *hero = &hero_png; $&"],
      /hero_png/,
    ],
  ];
  for (const [file, edit] of refusals) compile(home, file, 1, edit);
  writeFileSync(join(home, "text.so"), "not a module");
  refusals.push(["text.so", null, /not a game module/]);
  compile(home, "sound.so", 1);
  writeFileSync(join(home, "cut.so"), readFileSync(join(home, "sound.so")).subarray(0, 5000));
  refusals.push(["cut.so", null, /not a game module/]);

  const { status, stderr } = await reprise(["simulate", "starter", "--games", ".", "-o", "a.rpl"], {
    home,
  });
  assert.equal(status, 0, stderr);
  const lines = stderr.split("\n");
  for (const [file, , cause] of refusals) {
    assert.match(lines.find((line) => line.includes(file)) ?? stderr, cause);
  }
});

test("versions sit side by side: a replay uses its own, and a new match the newest", async () => {
  const home = scratch();
  const run = async (line) => {
    const { status, stdout, stderr } = await reprise([...line.split(" "), "--games", "."], {
      home,
    });
    assert.equal(status, 0, stderr);
    return stdout;
  };
  compile(home, "starter-9.so", 9);
  await run("simulate starter --seed 1 -o old.rpl");
  compile(home, "starter-10.so", 10, ["SPEED = 5", "SPEED = 9"]);
  await run("simulate starter --seed 1 -o new.rpl");

  await run("verify old.rpl new.rpl");
  const [old, fresh] = [await run("info old.rpl --json"), await run("info new.rpl --json")].map(
    JSON.parse,
  );
  assert.deepEqual([old.version, fresh.version], [9, 10]);
  assert(fresh.score > old.score);
});

test("check notices the slips that would otherwise pass unseen", async () => {
  const slips = [
    [["ArrowRight,KeyD", "ArrowRight,D"], /control x is bound to "D", which is no key/],
    [["ArrowUp", "arrowup"], /control y is bound to "arrowup"/],
    [['"leftx"', '"stick"'], /"stick", which is no part of a pad/],
    [["(void)memory;", "++*(int *)memory;"], /tick 0, bot crashed.*bot_memory_size/s],
    [["(void)tick;", "((int *)state)[sizeof(world)] = 1;"], /update crashed.*state_size/s],
    [["names[seat]", "names[view->follow]"], /draw crashed.*follow can be -1/s],
    [["&self->x, 100", "&(float){self->x}, 100"], /draw crashed.*copy of a field/s],
  ];
  for (const [edit, cause] of slips) {
    const home = scratch();
    compile(home, "starter-1.so", 1, edit);
    const { status, stderr } = await reprise("check starter --games . --ticks 9".split(" "), {
      home,
    });
    assert.equal(status, 1);
    assert.match(stderr, cause);
  }
});

test("an option is taken and shown only in the modes that offer it", async () => {
  const home = scratch();
  const run = (line) => reprise(line.split(" "), { home });
  const options = async (flags) => {
    await run(`simulate lines ${flags} --ticks 9 -o a.rpl`);
    return JSON.parse((await run("info a.rpl --json")).stdout).options;
  };
  assert.deepEqual(await options("--mode duel --option seconds=5"), { seconds: 5 });
  assert.deepEqual(await options("--mode hard"), {});

  const { status, stderr } = await run("simulate lines --option seconds=5 -o a.rpl");
  assert.equal(status, 2);
  assert.match(stderr, /lines classic has no option seconds; it is for the modes: duel/);
});
