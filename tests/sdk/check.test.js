import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, it } from "node:test";
import { build, reprise } from "../support/programs.js";

const check = (game) => reprise(["check", game, "--games", join(build, "tests/faulty")]);

const FAULTS = {
  static: /state outside the struct.*rollback/,
  static_setup: /state outside the struct.*matches share/,
  self_pointer: /holds a pointer/,
  table_pointer: /holds a pointer/,
  heap_pointer: /holds a pointer/,
  uninitialised: /uninitialised bytes/,
  rand: /call rand\(\)/,
  seeded_rand: /call rand\(\)/,
  clock: /read a clock/,
  draw_state: /draw changes the rules/,
  draw_static: /draw changes the rules/,
  report_static: /report changes the rules/,
};

// Each run spends most of its time waiting for the clock to move.
describe("check", { concurrency: 4 }, () => {
  it("passes a sound game, even one that draws with rand()", async () => {
    const { status, stdout } = await check("none");
    assert.equal(status, 0);
    assert.match(stdout, /deterministic in 4 matches, 404 ticks/);
  });

  for (const [game, cause] of Object.entries(FAULTS)) {
    it(`names the first tick, the field and the cause for ${game}`, async () => {
      const { status, stderr } = await check(game);
      assert.equal(status, 1);
      assert.match(stderr, /at tick 40, two runs differ in victim: \d+ vs \d+\n/);
      assert.match(stderr, cause);
    });
  }

  for (const [game, message] of [
    ["nan", /at tick 40, share is NaN/],
    ["crash", /at tick 39, update crashed/],
    ["hang", /at tick 39, update did not return in 10 seconds/],
    ["counter", /at tick 40, update writes to the variable unread\n.*into the struct/],
    ["same_value", /at tick 0, init writes to the variable unread\n/],
    ["report_counter", /at tick 0, report writes to the variable unread\n/],
    ["thread_counter", /at tick 40, update writes to a thread-local variable\n/],
    ["draw_clock", /needs the system call clock_time_get/],
  ]) {
    it(`reports ${game}`, async () => {
      const { status, stderr } = await check(game);
      assert.equal(status, 1);
      assert.match(stderr, message);
    });
  }
});
