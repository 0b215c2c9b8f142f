// Shows a replay, which may still be growing, on a screen. It works only while something changes.
import { Playhead } from "./playhead.js";

/** @import { Build } from "./build.js" */
/** @import { Screen } from "./screen.js" */
/** @import { Moment, Viewer } from "./types.js" */

const SURVEY_STEP = 256;
/** How long one frame may spend on playing ahead: in the background, and while a seek waits. */
const SURVEY_MS = 4;
const SEEK_MS = 80;

const seconds = () => performance.now() / 1000;

/**
 * Whom to follow until the viewer chooses: a lone player, or else everyone.
 * @param {Moment["players"]} players
 */
export function usualSeat(players) {
  return players.length === 1 ? players[0].seat : -1;
}

export class Projector {
  /** @type {Viewer} */
  viewer = { role: "replay", follow: -1 };
  /** Whether the frame that is due is still being worked out. */
  seeking = false;
  /** What is wrong with the bytes, if anything. They still play up to there. */
  damage = "";
  /** @type {(moment: Moment) => void} */
  onframe = () => {};
  /** @type {(error: unknown) => void} */
  oncrash = () => {};

  #screen;
  #request = 0;
  #lastFrameAt = 0;
  /** A tick that the match is known to have been played to. */
  #surveyed = 0;

  /**
   * @param {Build} build
   * @param {Screen} screen
   */
  constructor(build, screen) {
    this.build = build;
    this.playhead = new Playhead(build.game.tick_rate);
    this.#screen = screen;
    screen.onstale = () => this.wake();
  }

  /**
   * Takes the replay's next bytes, and returns whether the match goes on after them.
   * @param {Uint8Array} bytes
   * @param {number} tick How far they play, if the match is live.
   * @param {boolean} complete Whether no more will come, even if the replay has no end.
   */
  feed(bytes, tick, complete) {
    try {
      this.build.feed(bytes, tick);
    } catch (error) {
      this.damage = /** @type {Error} */ (error).message;
    }
    const { status = "live", length = 0 } = this.build.match() ?? {};
    this.playhead.extend(length, status === "live" && !complete && !this.damage, seconds());
    this.wake();
    return this.playhead.live;
  }

  /** @param {number} tick */
  seek(tick) {
    this.playhead.seek(tick);
    this.wake();
  }

  /** Asks for a frame. Call it after changing the playhead or the viewer. */
  wake() {
    if (this.#request) return;
    this.#lastFrameAt = seconds();
    this.#request = requestAnimationFrame(() => this.frame());
  }

  /** Shows what is due at once. */
  frame() {
    cancelAnimationFrame(this.#request);
    this.#request = 0;
    try {
      this.#show();
    } catch (error) {
      this.close();
      this.oncrash(error);
    }
  }

  close() {
    cancelAnimationFrame(this.#request);
    this.#request = -1;
    this.#screen.close();
  }

  #show() {
    const { build, playhead } = this;
    const now = seconds();
    if (!this.seeking) playhead.advance(now - this.#lastFrameAt, now);
    this.#lastFrameAt = now;

    const tick = Math.ceil(playhead.position);
    this.seeking = !this.#survey(tick, SEEK_MS);
    if (!this.seeking) build.seek(tick);
    const moment = build.match();
    if (!moment) return;
    // A fault that the survey found may have cut the match short.
    if (moment.length < playhead.length) playhead.extend(moment.length, false, now);
    if (!this.seeking) {
      this.viewer.role = playhead.live ? "spectator" : "replay";
      this.#screen.draw(this.viewer, 1 - (tick - playhead.position));
      this.#screen.label(moment);
    }
    this.onframe(moment);

    const unsurveyed = this.#surveyed < playhead.length;
    this.#survey(playhead.length, SURVEY_MS);
    if (this.seeking || playhead.moving || unsurveyed) {
      this.#request ||= requestAnimationFrame(() => this.frame());
    }
  }

  /**
   * Plays ahead in small steps, so that a long match never freezes the page. Returns whether it got
   * to `tick`.
   * @param {number} tick
   * @param {number} budget In milliseconds.
   */
  #survey(tick, budget) {
    const deadline = performance.now() + budget;
    const goal = Math.min(tick, this.playhead.length);
    while (this.#surveyed < goal && performance.now() < deadline) {
      const step = Math.min(SURVEY_STEP, goal - this.#surveyed);
      this.build.survey(step);
      this.#surveyed += step;
    }
    return this.#surveyed >= goal;
  }
}
