// Which moment of a match is due on screen. It reads no clock: times are arguments, in seconds.

/** Further behind a live match than this, jump instead of hurrying. */
const JUMP_SECONDS = 0.5;
/** A longer frame means that the tab was hidden, and a replay waits for its viewer. */
const LONGEST_FRAME = 0.25;
const LONGEST_CUSHION = 0.5;

export class Playhead {
  /** In ticks, with a fraction. */
  position = 0;
  length = 0;
  speed = 1;
  paused = false;
  /** Whether the viewer is dragging it. */
  held = false;
  /** Whether the match is still growing. */
  live = false;
  /** Whether to stay at the newest moment. */
  atLive = false;

  #tickRate;
  #grewAt = 0;
  /** The longest recent wait between two growths. Staying that far back keeps motion smooth. */
  #cushion = 0.1;

  /** @param {number} tickRate */
  constructor(tickRate) {
    this.#tickRate = tickRate;
  }

  get ended() {
    return !this.live && this.position >= this.length;
  }

  /** Whether time passing would move it. */
  get moving() {
    return !this.paused && !this.held && this.position < this.length;
  }

  /**
   * @param {number} length
   * @param {boolean} live
   * @param {number} now
   */
  extend(length, live, now) {
    if (length > this.length) {
      const wait = now - this.#grewAt;
      if (this.length && wait < LONGEST_CUSHION)
        this.#cushion = Math.max(wait, this.#cushion * 0.9);
      this.#grewAt = now;
    }
    this.length = length;
    this.live = live;
    if (!live) this.position = Math.min(this.position, length);
  }

  /** @param {number} tick */
  seek(tick) {
    this.atLive = false;
    this.position = Math.max(0, Math.min(tick, this.length));
  }

  goLive() {
    this.seek(this.length - this.#cushion * this.#tickRate);
    this.atLive = true;
    this.paused = false;
    this.speed = 1;
  }

  /**
   * @param {number} elapsed
   * @param {number} now
   */
  advance(elapsed, now) {
    if (this.paused || this.held) return;
    const pace = this.atLive ? this.#keepUp(elapsed, now) : this.speed;
    const ticks = Math.min(elapsed, LONGEST_FRAME) * this.#tickRate * pace;
    this.position = Math.min(this.position + ticks, this.length);
    if (this.live && this.position === this.length) {
      this.atLive = true;
      this.speed = 1;
    }
  }

  /**
   * The pace that closes on the live moment.
   * @param {number} elapsed
   * @param {number} now
   */
  #keepUp(elapsed, now) {
    const spare = Math.max(0, this.#cushion * 1.2 - (now - this.#grewAt));
    const target = this.length - spare * this.#tickRate;
    const behind = (target - this.position) / this.#tickRate - Math.min(elapsed, LONGEST_FRAME);
    if (behind <= JUMP_SECONDS) return Math.max(0.5, 1 + 3 * behind);
    this.position = target;
    return 0;
  }
}
