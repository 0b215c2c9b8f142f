// Keeping time with a match, on a simulated clock.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Playhead } from "../../web/js/playhead.js";

const RATE = 60;

/** Runs 60 frames a second, while news of the match comes after `gaps` frames, each in turn. */
function watch(playhead, from, to, gaps) {
  const frames = [];
  for (let tick = from, news = from, turn = 0; tick < to; tick++) {
    if (tick === news) {
      playhead.extend(tick, true, tick / RATE);
      news += gaps[turn++ % gaps.length];
    }
    const before = playhead.position;
    playhead.advance(1 / RATE, tick / RATE);
    frames.push({ step: playhead.position - before, lag: (tick - playhead.position) / RATE });
  }
  return frames;
}

function live() {
  const playhead = new Playhead(RATE);
  playhead.goLive();
  return playhead;
}

test("live motion is even, and close behind, although news comes in uneven bursts", () => {
  for (const { step, lag } of watch(live(), 36_000, 37_000, [6, 7, 5, 8, 6]).slice(120)) {
    assert(step > 0.8 && step < 1.2, `a step of ${step} ticks`);
    assert(lag < 0.2, `${lag} s behind`);
  }
});

test("a tab that was hidden comes back at the live moment", () => {
  const playhead = live();
  watch(playhead, 0, 300, [6]);
  playhead.extend(30_000, true, 500);
  playhead.advance(495, 500);
  assert(playhead.position > 30_000 - 0.2 * RATE);
});

test("a replay in a hidden tab waits for its viewer", () => {
  const playhead = new Playhead(RATE);
  playhead.extend(30_000, false, 0);
  playhead.advance(400, 400);
  assert(playhead.position < RATE);
});

test("a viewer who rewinds stays there, and is live again on catching up", () => {
  const playhead = live();
  watch(playhead, 0, 1200, [6]);
  playhead.seek(0);
  watch(playhead, 1200, 1260, [6]);
  assert.deepEqual([Math.round(playhead.position), playhead.atLive], [60, false]);
  playhead.speed = 32;
  watch(playhead, 1260, 1400, [6]);
  assert.deepEqual([playhead.atLive, playhead.speed], [true, 1]);
});
