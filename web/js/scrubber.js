// The scrub bar: a stave with a line for each of the first few seats, and their marks as its notes.
import { byId, fill, make, setText } from "./dom.js";
import { clock } from "./format.js";

/** @import { Projector } from "./projector.js" */
/** @import { Mark, SeatedPlayer } from "./types.js" */

const LINES = 5;
/** Marks that would overlap are drawn as one, so that any number of them costs the same. */
const NOTE_SPACING = 8;

/**
 * @param {Mark} mark
 * @param {SeatedPlayer[]} players
 */
export function markText({ title, seat }, players) {
  const name = players.find((player) => player.seat === seat)?.name;
  return name && players.length > 1 ? `${title} · ${name}` : title;
}

export class Scrubber {
  #bar = byId("scrubber");
  #slider = byId("position", HTMLInputElement);
  #tickRate;
  #length = 0;
  /** @type {Mark[]} */
  #marks = [];
  /** @type {SeatedPlayer[]} */
  #players = [];

  /**
   * @param {Projector} projector
   */
  constructor(projector) {
    const { playhead, build } = projector;
    const bar = this.#bar;
    const seek = (/** @type {number} */ tick) => projector.seek(tick);
    this.#tickRate = build.game.tick_rate;
    this.#slider.addEventListener("input", () => seek(this.#slider.valueAsNumber));
    bar.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      bar.setPointerCapture(event.pointerId);
      playhead.held = true;
      seek(this.#markNear(event)?.tick ?? this.#tickAt(event));
    });
    bar.addEventListener("pointermove", (event) => {
      if (playhead.held) seek(this.#tickAt(event));
      this.#showTip(event);
    });
    bar.addEventListener("lostpointercapture", () => {
      playhead.held = false;
      projector.wake();
    });
  }

  /**
   * @param {number} tick
   * @param {number} length
   */
  showPosition(tick, length) {
    this.#length = length;
    this.#slider.max = String(length);
    this.#slider.value = String(tick);
    this.#slider.ariaValueText = clock(tick, this.#tickRate);
    byId("stave").style.setProperty("--played", String(length ? tick / length : 0));
  }

  /**
   * @param {Mark[]} marks
   * @param {SeatedPlayer[]} players
   */
  showMarks(marks, players) {
    this.#marks = marks;
    this.#players = players;
    const places = this.#bar.clientWidth / NOTE_SPACING;
    const notes = new Map();
    for (const { tick, seat } of marks) {
      const along = Math.min(tick / this.#length, 1);
      const line = seat < 0 || players.length === 1 ? (LINES - 1) / 2 : seat % LINES;
      const place = Math.round(along * places) * LINES + line;
      if (notes.has(place)) continue;
      const note = make("i");
      note.style.left = `${100 * along}%`;
      note.style.top = `${(100 * line) / (LINES - 1)}%`;
      notes.set(place, note);
    }
    fill(byId("notes"), ...notes.values());
  }

  /** @param {PointerEvent} event */
  #tickAt({ clientX }) {
    const { left, width } = this.#bar.getBoundingClientRect();
    return Math.round(Math.max(0, Math.min((clientX - left) / width, 1)) * this.#length);
  }

  /** @param {PointerEvent} event */
  #markNear(event) {
    const tick = this.#tickAt(event);
    let reach = (this.#length * NOTE_SPACING) / 2 / this.#bar.clientWidth;
    let nearest;
    for (const mark of this.#marks) {
      if (Math.abs(mark.tick - tick) > reach) continue;
      reach = Math.abs(mark.tick - tick);
      nearest = mark;
    }
    return nearest;
  }

  /** @param {PointerEvent} event */
  #showTip(event) {
    const mark = this.#markNear(event);
    const tick = mark?.tick ?? this.#tickAt(event);
    const time = clock(tick, this.#tickRate);
    setText(byId("tip"), mark ? `${time} ${markText(mark, this.#players)}` : time);
    byId("tip").style.setProperty("--pointed", String(this.#length ? tick / this.#length : 0));
  }
}
