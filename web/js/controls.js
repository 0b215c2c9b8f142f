// Turns keys, game pads, the mouse and touches into a game's controls.
import { byId, isTyping, make } from "./dom.js";
import { words } from "./format.js";
import { ARROWS, KeyList } from "./key-list.js";
import { connectedPads, padLevel } from "./pads.js";

/** @import { Build } from "./build.js" */
/** @import { Control } from "./types.js" */

/**
 * One way to push a control: a button, or an axis toward one of its ends.
 * @typedef {{ control: number, value: number, keys: string[], label: string, arrow?: string }} Push
 */

/** How far a stick or a trigger must go to press a button. */
const PRESS_LEVEL = 0.4;
/** @type {Record<number, string>} */
const MOUSE_BUTTONS = { 1: "MouseLeft", 2: "MouseRight" };

/** @param {string | null} list */
const split = (list) => list?.match(/[^,\s]+/g) ?? [];

/**
 * @param {Control} control
 * @param {number} index
 * @returns {Push[]}
 */
function pushesOf({ name, kind, keys, negative_keys: negativeKeys, pad, min, max }, index) {
  const label = words(name);
  if (kind === "pointer") return [];
  if (kind === "button") {
    const arrow = pad?.match(/dp(left|right|up|down)/)?.[1];
    return [{ control: index, value: 1, keys: split(keys), label, arrow }];
  }
  const [less, more] = { leftx: ["left", "right"], lefty: ["up", "down"] }[pad ?? ""] ?? [];
  return [
    { control: index, value: min, keys: split(negativeKeys), label: `${label} −`, arrow: less },
    { control: index, value: max, keys: split(keys), label: `${label} +`, arrow: more },
  ].filter(({ value }) => value);
}

export class Controls {
  /** Whether the game has the keys. Otherwise they are the page's. */
  #active = false;
  #build;
  #pushes;
  /** @type {Set<string | Push>} Keys by their code, and on-screen buttons by their push. */
  #down = new Set();
  /** @type {Gamepad[]} */
  #pads = [];

  /**
   * @param {Build} build
   * @param {HTMLCanvasElement} canvas
   */
  constructor(build, canvas) {
    this.#build = build;
    this.#pushes = build.game.controls.flatMap(pushesOf);
    new KeyList(build, this.#pushes);
    this.#showTouchButtons();

    addEventListener("keydown", (event) => {
      if (!this.#active || !this.uses(event.code) || isTyping(event, this)) return;
      event.preventDefault();
      this.#set(event.code, true);
    });
    addEventListener("keyup", ({ code }) => this.#set(code, false));
    // Another window gets the keys' releases.
    addEventListener("blur", () => this.#release());
    document.addEventListener("visibilitychange", () => this.#release());

    for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup"])) {
      canvas.addEventListener(type, (event) => {
        if (type === "pointerdown") canvas.setPointerCapture(event.pointerId);
        this.#point(event);
      });
    }
    canvas.addEventListener("pointercancel", () => this.#set("MouseLeft", false));
    canvas.addEventListener("contextmenu", (event) => {
      if (this.uses("MouseRight")) event.preventDefault();
    });
  }

  /** @param {string} code */
  uses(code) {
    return this.#pushes.some(({ keys }) => keys.includes(code));
  }

  /** @param {boolean} active */
  setActive(active) {
    this.#release();
    this.#active = active;
  }

  /** Pads give no events, so call this before each frame's ticks. */
  readPads() {
    const pads = this.#active && document.hasFocus() ? connectedPads() : [];
    if (!pads.length && !this.#pads.length) return;
    this.#pads = pads;
    this.#update();
  }

  #release() {
    this.#down.clear();
    this.#pads = [];
    this.#update();
  }

  /** @param {PointerEvent} event */
  #point({ offsetX, offsetY, buttons }) {
    if (!this.#active) return;
    this.#build.point(offsetX, offsetY);
    for (const [bit, code] of Object.entries(MOUSE_BUTTONS)) {
      this.#set(code, (buttons & Number(bit)) !== 0);
    }
  }

  /**
   * @param {string | Push} source
   * @param {boolean} down
   */
  #set(source, down) {
    if (down && this.#active) this.#down.add(source);
    else if (!this.#down.delete(source)) return;
    this.#update();
  }

  #update() {
    this.#build.game.controls.forEach(({ kind, pad, min, max }, control) => {
      if (kind === "pointer") return;
      let level = this.#pads
        .flatMap((device) => split(pad).map((input) => padLevel(device, input)))
        .reduce((strongest, next) => (Math.abs(next) > Math.abs(strongest) ? next : strongest), 0);
      for (const push of this.#pushes) {
        const pushed = this.#down.has(push) || push.keys.some((key) => this.#down.has(key));
        if (pushed && push.control === control) level += Math.sign(push.value);
      }
      const axis = Math.round(Math.min(Math.abs(level), 1) * (level < 0 ? min : max));
      this.#build.control(control, kind === "axis" ? axis : Number(level > PRESS_LEVEL));
    });
  }

  #showTouchButtons() {
    // Where there is a pointer, a finger on the picture stands for the directions and the click.
    const pointed = this.#build.game.controls.some(({ kind }) => kind === "pointer");
    const stickless = this.#build.game.controls.every(({ kind }) => kind !== "axis");
    for (const push of this.#pushes) {
      if (pointed && (push.keys.includes("MouseLeft") || (push.arrow && stickless))) continue;
      const { arrow, label } = push;
      const attributes = { type: "button", class: arrow, "aria-label": label, tabindex: -1 };
      const button = make("button", attributes, arrow ? ARROWS[arrow] : label);
      byId(arrow ? "directions" : "touch-buttons").append(button);
      // Without capture, a thumb can slide from one button to the next.
      button.addEventListener("pointerdown", (event) => {
        button.releasePointerCapture(event.pointerId);
        this.#set(push, true);
      });
      button.addEventListener("pointerenter", ({ buttons }) => this.#set(push, buttons !== 0));
      for (const type of ["pointerup", "pointerleave"]) {
        button.addEventListener(type, () => this.#set(push, false));
      }
      button.addEventListener("contextmenu", (event) => event.preventDefault());
    }
  }
}
