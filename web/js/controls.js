// Turns keys, game pads, the mouse and touches into a game's controls.
import { byId, isTyping, make } from "./dom.js";
import { words } from "./format.js";
import { ARROWS, KeyList } from "./key-list.js";
import { connectedPads, inputsToward, PRESS_LEVEL, padLevel } from "./pads.js";

/** @import { Build } from "./build.js" */
/** @import { Binding } from "./key-list.js" */
/** @import { Control } from "./types.js" */

/**
 * One way to push a control: a button, or an axis toward one of its ends.
 * @typedef {Binding & { arrow?: string }} Push
 */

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
  const [toLess, toMore] = [inputsToward(split(pad), "-"), inputsToward(split(pad), "+")];
  if (kind === "pointer") return [];
  if (kind === "button") {
    const arrow = pad?.match(/dp(left|right|up|down)/)?.[1];
    return [{ control: index, value: 1, keys: split(keys), pad: toMore, label, arrow }];
  }
  const [less, more] = { leftx: ["left", "right"], lefty: ["up", "down"] }[pad ?? ""] ?? [];
  return [
    {
      control: index,
      value: min,
      keys: split(negativeKeys),
      pad: toLess,
      label: `${label} −`,
      arrow: less,
    },
    {
      control: index,
      value: max,
      keys: split(keys),
      pad: toMore,
      label: `${label} +`,
      arrow: more,
    },
  ].filter(({ value }) => value);
}

export function bringIntoView() {
  byId("player").scrollIntoView({ block: "nearest" });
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
   * @param {AbortSignal} [signal] Ends its hold on the page.
   */
  constructor(build, canvas, signal) {
    this.#build = build;
    this.#pushes = build.game.controls.flatMap(pushesOf);
    new KeyList(build, this.#pushes, signal);
    this.#showTouchButtons();

    addEventListener(
      "keydown",
      (event) => {
        if (!this.#active || !this.uses(event.code) || isTyping(event, this)) return;
        event.preventDefault();
        this.#set(event.code, true);
      },
      { signal },
    );
    addEventListener("keyup", ({ code }) => this.#set(code, false), { signal });
    // Another window gets the keys' releases.
    addEventListener("blur", () => this.#release(), { signal });
    document.addEventListener("visibilitychange", () => this.#release(), { signal });

    matchMedia("(orientation: portrait)").addEventListener(
      "change",
      () => this.#active && bringIntoView(),
      { signal },
    );

    for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup"])) {
      canvas.addEventListener(
        type,
        (event) => {
          if (type === "pointerdown") canvas.setPointerCapture(event.pointerId);
          this.#point(event);
        },
        { signal },
      );
    }
    canvas.addEventListener("pointercancel", () => this.#set("MouseLeft", false), { signal });
    canvas.addEventListener(
      "contextmenu",
      (event) => this.uses("MouseRight") && event.preventDefault(),
      { signal },
    );
    signal?.addEventListener("abort", () => byId("player").classList.remove("begun", "pointed"));
  }

  /** @param {string} code */
  uses(code) {
    return this.#pushes.some(({ keys }) => keys.includes(code));
  }

  /** @param {boolean} active */
  setActive(active) {
    this.#release();
    this.#active = active;
    byId("player").classList.toggle("active", active);
    if (!active) return;
    byId("player").classList.add("begun"); // From now on it fills a small screen.
    byId("picture").focus({ preventScroll: true });
    bringIntoView();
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

  /** @param {Push} push */
  #levelOf(push) {
    if (this.#down.has(push) || push.keys.some((key) => this.#down.has(key))) return 1;
    return Math.max(
      0,
      ...this.#pads.flatMap((pad) => push.pad.map((input) => padLevel(pad, input))),
    );
  }

  #update() {
    this.#build.game.controls.forEach(({ kind, min, max }, control) => {
      if (kind === "pointer") return;
      let level = 0;
      for (const push of this.#pushes) {
        if (push.control === control) level += Math.sign(push.value) * this.#levelOf(push);
      }
      const axis = Math.round(Math.min(Math.abs(level), 1) * (level < 0 ? min : max));
      this.#build.control(control, kind === "axis" ? axis : Number(level > PRESS_LEVEL));
    });
  }

  #showTouchButtons() {
    // Where there is a pointer, a finger on the picture stands for the directions and the click.
    const pointed = this.#build.game.controls.some(({ kind }) => kind === "pointer");
    const stickless = this.#build.game.controls.every(({ kind }) => kind !== "axis");
    byId("player").classList.toggle("pointed", pointed);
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
      // The picture keeps the focus, and a long press opens no menu.
      for (const type of ["mousedown", "contextmenu"]) {
        button.addEventListener(type, (event) => event.preventDefault());
      }
    }
  }
}
