// Runs a match that is played in this page alone: its clock, its controls, and what pauses it.
import { Controls } from "./controls.js";
import { byId, failure, fill, isTyping, reloadButton } from "./dom.js";

/** @import { Build } from "./build.js" */

/**
 * @typedef {object} Owner
 * @property {() => void} run The player wants to go on.
 * @property {() => void} pause The player wants to stop, or has turned away.
 * @property {(goesOn: boolean) => void} show A frame's ticks have been played.
 */

/** After a longer stall the game waits, so that nobody loses to a hiccup. */
const LONGEST_FRAME_MS = 100;
/** How long each frame plays for while skipping to the result. */
const SKIPPING_FRAME_MS = 40;
/** The keys that press a button. They start the game or go on with it, and are no move in it. */
const CONFIRMING_KEYS = ["Enter", "NumpadEnter", "Space"];

export class GameLoop {
  running = false;
  /** While it is set, ticks are played as fast as they can be. */
  skipping = false;
  /** How far the clock is from the last tick to the next. */
  blend = 1;

  #build;
  #owner;
  /** The key that set the game going, until it is pressed anew. */
  #startingKey = "";
  #request = 0;
  #lastFrameAt = 0;

  /**
   * @param {Build} build
   * @param {Owner} owner
   * @param {AbortSignal} [signal] Ends its hold on the page.
   */
  constructor(build, owner, signal) {
    this.#build = build;
    this.#owner = owner;
    this.controls = new Controls(build, byId("picture", HTMLCanvasElement), signal);
    const pause = () => this.running && owner.pause();
    byId("panel").addEventListener("focusin", pause, { signal });
    for (const type of ["blur", "pagehide"]) addEventListener(type, pause, { signal });
    document.addEventListener("visibilitychange", pause, { signal });
    // In the capture phase, so that this decides whether the game sees the key.
    addEventListener("keydown", (event) => this.#takeKey(event), { capture: true, signal });
  }

  /** The first tick waits for a frame, so that the key that starts the game counts in it. */
  start() {
    this.#setRunning(true);
    this.#lastFrameAt = performance.now();
    this.#request = requestAnimationFrame(() => this.#frame());
  }

  stop() {
    this.#setRunning(false);
  }

  /** @param {boolean} running */
  #setRunning(running) {
    this.running = running;
    this.skipping = false;
    this.blend = 1;
    cancelAnimationFrame(this.#request);
    this.controls.setActive(running);
  }

  #frame() {
    const now = performance.now();
    const elapsed = Math.min(now - this.#lastFrameAt, LONGEST_FRAME_MS);
    this.#lastFrameAt = now;
    this.blend += (elapsed / 1000) * this.#build.game.tick_rate;
    try {
      this.controls.readPads();
      let goesOn = true;
      for (; goesOn && this.blend >= 1; this.blend--) goesOn = this.#build.step();
      while (goesOn && this.skipping && performance.now() - now < SKIPPING_FRAME_MS) {
        goesOn = this.#build.step();
      }
      this.#owner.show(goesOn);
      if (goesOn) this.#request = requestAnimationFrame(() => this.#frame());
    } catch (error) {
      this.stop();
      fill(byId("overlay"), failure("The game crashed", error, reloadButton()));
    }
  }

  /** @param {KeyboardEvent} event */
  #takeKey(event) {
    const { code, target, repeat } = event;
    const confirms = CONFIRMING_KEYS.includes(code);
    if (confirms && !this.running) this.#startingKey = code;
    else if (!repeat && code === this.#startingKey) this.#startingKey = "";
    if (code === this.#startingKey) event.stopImmediatePropagation();
    if (confirms && target instanceof Element && target.matches("a, button, input, summary"))
      return;
    if (isTyping(event, this.controls)) return;
    const gameKey = this.controls.uses(code);
    // A key that is still down when the game ends must not scroll the page.
    if (gameKey) event.preventDefault();
    if (repeat) return;
    if (code === "Escape") this.#owner.pause();
    else if (code.endsWith("Enter")) byId("overlay").querySelector("button")?.click();
    else if (gameKey && this.#build.match()?.status === "live") this.#owner.run();
  }
}
