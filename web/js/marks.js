// The moments worth jumping to, as they are found: on the scrub bar and in a list.
import { byId, fill, make, setText } from "./dom.js";
import { clock } from "./format.js";
import { markText } from "./scrubber.js";

/** @import { Playback } from "./playback.js" */
/** @import { Scrubber } from "./scrubber.js" */
/** @import { SeatedPlayer } from "./types.js" */

const REDRAW_EVERY_MS = 500;
const MOST_LISTED = 200;

export class Marks {
  #playback;
  #scrubber;
  #section = byId("moments", HTMLDetailsElement);
  /** @type {SeatedPlayer[]} */
  #players = [];
  #drawnCount = 0;
  #drawnLength = 0;
  #nextRedrawAt = 0;
  #timer = 0;

  /**
   * @param {Playback} playback
   * @param {Scrubber} scrubber
   * @param {AbortSignal} signal
   */
  constructor(playback, scrubber, signal) {
    this.#playback = playback;
    this.#scrubber = scrubber;
    this.#section.hidden = byId("mark-bar").hidden = true;
    addEventListener("resize", () => scrubber.showMarks(this.#players), { signal });
    this.#section.addEventListener("toggle", () => this.#drawnCount && this.#list(), { signal });
    byId("marks").addEventListener("click", (event) => this.#choose(event), { signal });
  }

  /** @param {Event} event */
  #choose({ target }) {
    const mark = target instanceof Element && target.closest("button");
    if (!mark) return;
    this.#playback.seek(Number(mark.value));
    byId("player").scrollIntoView({ block: "nearest" });
  }

  /**
   * Names the last mark that was passed, for where the list is out of view.
   * @param {SeatedPlayer[]} players
   */
  #showLatest(players) {
    const { playhead, build } = this.#playback;
    const marks = build.marks();
    const passed = marks.countBefore(Math.ceil(playhead.position()) + 1);
    const [mark] = marks.slice(passed - 1, passed);
    const text = mark && `${clock(mark.tick, build.game.tick_rate)} ${markText(mark, players)}`;
    setText(byId("latest-mark"), text ?? "Marks");
  }

  /**
   * @param {number} length Of the match, in ticks.
   * @param {SeatedPlayer[]} players
   */
  update(length, players) {
    const { count } = this.#playback.build.marks();
    const found = count !== this.#drawnCount;
    if (count) this.#showLatest(players);
    if (!count || (!found && length === this.#drawnLength)) return;
    const wait = this.#nextRedrawAt - performance.now();
    clearTimeout(this.#timer);
    if (wait > 0) {
      this.#timer = setTimeout(() => this.#playback.wake(), wait);
      return;
    }
    this.#players = players;
    if (found) this.#list();
    this.#scrubber.showMarks(players);
    this.#drawnCount = count;
    this.#drawnLength = length;
    this.#nextRedrawAt = performance.now() + REDRAW_EVERY_MS;
  }

  /** @param {1 | -1} direction */
  jump(direction) {
    const { playhead, build } = this.#playback;
    const from = direction < 0 ? playhead.before() : playhead.position();
    const marks = build.marks();
    const index =
      direction > 0 ? marks.countBefore(Math.floor(from) + 1) : marks.countBefore(from) - 1;
    const [mark] = marks.slice(index, index + 1);
    if (mark) this.#playback.seek(mark.tick);
  }

  #list() {
    const marks = this.#playback.build.marks();
    const { count } = marks;
    this.#section.hidden = byId("mark-bar").hidden = false;
    setText(
      byId("mark-count"),
      count > MOST_LISTED ? `last ${MOST_LISTED} of ${count}` : `${count}`,
    );
    if (!this.#section.open) return;
    const tickRate = this.#playback.build.game.tick_rate;
    const items = marks.slice(count - MOST_LISTED).map((mark) => {
      const time = make("span", { class: "quiet" }, clock(mark.tick, tickRate));
      const text = make("bdi", {}, markText(mark, this.#players));
      return make("li", {}, make("button", { type: "button", value: mark.tick }, time, text));
    });
    const focused = byId("marks").querySelector(":focus");
    fill(byId("marks"), ...items);
    const same = items.find((item) => item.firstChild?.isEqualNode(focused));
    same?.querySelector("button")?.focus({ preventScroll: true });
  }
}
