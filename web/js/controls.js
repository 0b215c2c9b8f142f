// Turns keys, the mouse and touches into a game's controls.
import { byId, fill, isTyping, make } from "./dom.js";
import { words } from "./format.js";

/** @import { Build } from "./build.js" */
/** @import { Control } from "./types.js" */

/**
 * One way to push a control: a button, or an axis toward one of its ends.
 * @typedef {{ control: number, value: number, keys: string[], label: string, arrow?: string }} Push
 */

/** @type {Record<string, string>} */
const ARROWS = { left: "←", right: "→", up: "↑", down: "↓" };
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

/** @param {string} code */
function keyName(code) {
  if (code.startsWith("Arrow")) return ARROWS[code.slice(5).toLowerCase()];
  return { MouseLeft: "Click", MouseRight: "Right click" }[code] ?? code.replace(/^Key|^Digit/, "");
}

export class Controls {
  /** Whether the game has the keys. Otherwise they are the page's. */
  #active = false;
  #build;
  #pushes;
  /** @type {Set<string | Push>} Keys by their code, and on-screen buttons by their push. */
  #down = new Set();

  /**
   * @param {Build} build
   * @param {HTMLCanvasElement} canvas
   */
  constructor(build, canvas) {
    this.#build = build;
    this.#pushes = build.game.controls.flatMap(pushesOf);
    this.#showKeys();
    this.#showTouchButtons();

    addEventListener("keydown", (event) => {
      if (!this.#active || !this.uses(event.code) || isTyping(event, this)) return;
      event.preventDefault();
      this.#set(event.code, true);
    });
    addEventListener("keyup", ({ code }) => this.#set(code, false));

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
    for (const source of this.#down) this.#set(source, false);
    this.#active = active;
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
    const values = new Map();
    for (const push of this.#pushes) {
      const pushed = this.#down.has(push) || push.keys.some((key) => this.#down.has(key));
      values.set(push.control, (values.get(push.control) ?? 0) + (pushed ? push.value : 0));
    }
    for (const [control, value] of values) this.#build.control(control, value);
  }

  #showKeys() {
    const rows = this.#pushes
      .filter(({ keys }) => keys.length)
      .flatMap(({ label, keys }) => [
        make("dt", {}, label),
        make("dd", {}, ...keys.map((code) => make("kbd", {}, keyName(code)))),
      ]);
    fill(byId("keys"), ...rows);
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
