// How a game is played: its rules, and its keys and pad buttons, of which the player can choose
// others.
import { button, byId, fill, make } from "./dom.js";
import { connectedPads, padInputName, pushedInputs } from "./pads.js";
import { recall, remember } from "./storage.js";

/** @import { Build } from "./build.js" */

/** @typedef {{ control: number, value: number, label: string, keys: string[], pad: string[] }} Binding */

/** @type {Record<string, string>} */
export const ARROWS = { left: "←", right: "→", up: "↑", down: "↓" };

/** @param {string} code */
function keyName(code) {
  if (code.startsWith("Arrow")) return ARROWS[code.slice(5).toLowerCase()];
  return { MouseLeft: "Click", MouseRight: "Right click" }[code] ?? code.replace(/^Key|^Digit/, "");
}

/** What the player has chosen on one kind of device. It keeps that list of each binding so. */
class Choices {
  #device;
  #storageKey;
  #bindings;
  #presets;
  /** @type {Map<string, string>} By the binding's label. */
  chosen = new Map();

  /**
   * @param {"keys" | "pad"} device
   * @param {string} game
   * @param {Binding[]} bindings
   */
  constructor(device, game, bindings) {
    this.#device = device;
    this.#storageKey = `${device}:${game}`;
    this.#bindings = bindings;
    this.#presets = bindings.map((binding) => binding[device]);
    this.replace([...new URLSearchParams(recall(this.#storageKey) ?? "")]);
  }

  /**
   * @param {Binding} binding
   * @param {string} input
   */
  choose({ label }, input) {
    this.replace([...[...this.chosen].filter(([, other]) => other !== input), [label, input]]);
  }

  /**
   * A chosen input replaces those of its binding, though not the mouse, and is taken from any other.
   * @param {[string, string][]} choices
   */
  replace(choices) {
    this.chosen = new Map(choices);
    const taken = [...this.chosen.values()];
    this.#bindings.forEach((binding, index) => {
      const input = this.chosen.get(binding.label);
      const kept = this.#presets[index].filter((preset) =>
        input ? preset.startsWith("Mouse") : !taken.includes(preset),
      );
      binding[this.#device] = input ? [...kept, input] : kept;
    });
    remember(this.#storageKey, String(new URLSearchParams([...this.chosen])) || null);
  }
}

export class KeyList {
  #build;
  #bindings;
  #keys;
  #pad;
  /** @type {Binding | undefined} The one that takes the next key or pad button. */
  #waiting;
  #padRequest = 0;
  #buttons;
  #reset = button("Reset controls", () => {
    for (const choices of [this.#keys, this.#pad]) choices.replace([]);
    this.#show();
  });

  /**
   * @param {Build} build
   * @param {Binding[]} bindings This keeps their `keys` and `pad` as the player wants them.
   * @param {AbortSignal} [signal]
   */
  constructor(build, bindings, signal) {
    const { name, help, controls } = build.game;
    this.#build = build;
    this.#bindings = bindings;
    this.#keys = new Choices("keys", name, bindings);
    this.#pad = new Choices("pad", name, bindings);
    this.#buttons = bindings.map((binding) => {
      const change = make("button", { type: "button", title: `Change the ${binding.label} key` });
      change.addEventListener("click", () => this.#waitFor(binding));
      change.addEventListener("blur", () => this.#waiting === binding && this.#waitFor(undefined));
      return change;
    });
    /** @type {(label: string, inputs: Node) => Node[]} */
    const row = (label, inputs) => [make("dt", {}, label), make("dd", {}, inputs)];
    const rows = [
      ...(controls.some(({ kind }) => kind === "pointer")
        ? row("point", make("kbd", {}, "Mouse"))
        : []),
      ...bindings.flatMap(({ label }, index) => row(label, this.#buttons[index])),
    ];
    const hint = "To change a control, click it and press a key or a game pad's button.";
    fill(
      byId("keys"),
      make("summary", {}, "How to play"),
      help && make("p", {}, help),
      make("dl", {}, ...rows),
      make("p", { class: "quiet hint" }, hint),
      this.#reset,
    );
    this.#show();
    // In the capture phase, so that the chosen key does nothing else.
    addEventListener("keydown", (event) => this.#takeKey(event), { capture: true, signal });
    for (const type of ["gamepadconnected", "gamepaddisconnected"]) {
      addEventListener(type, () => this.#show(), { signal });
    }
  }

  /** @param {KeyboardEvent} event */
  #takeKey(event) {
    const { code, repeat } = event;
    if (!this.#waiting || code === "Tab") return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (repeat) return;
    if (code && code !== "Escape") this.#keys.choose(this.#waiting, code);
    this.#waitFor(undefined);
  }

  /**
   * Pads give no events. What was already pushed, such as a stick that has drifted, does not count.
   * @param {Binding} binding
   * @param {string[]} before
   */
  #watchPads(binding, before) {
    this.#padRequest = requestAnimationFrame(() => {
      const pushed = pushedInputs();
      const input = pushed.find((candidate) => !before.includes(candidate));
      if (!input) return this.#watchPads(binding, pushed);
      this.#pad.choose(binding, input);
      this.#waitFor(undefined);
    });
  }

  /** @param {Binding | undefined} binding */
  #waitFor(binding) {
    this.#waiting = binding;
    cancelAnimationFrame(this.#padRequest);
    if (binding) this.#watchPads(binding, pushedInputs());
    this.#show();
  }

  #show() {
    const hasPad = connectedPads().length > 0;
    this.#bindings.forEach((binding, index) => {
      const named = binding.keys.find((code) => !code.startsWith("Mouse")) ?? binding.keys[0];
      this.#build.nameKey(binding.control, binding.value < 0, keyName(named ?? ""));
      const pad = hasPad ? binding.pad : [];
      const inputs = [
        ...binding.keys.map((code) => make("kbd", {}, keyName(code))),
        ...pad.map((input) => make("kbd", { class: "pad" }, padInputName(input))),
      ];
      const prompt = hasPad ? "Press a key or a button…" : "Press a key…";
      if (binding === this.#waiting) fill(this.#buttons[index], prompt);
      else fill(this.#buttons[index], ...inputs, !inputs.length && "None");
    });
    this.#reset.hidden = !this.#keys.chosen.size && !this.#pad.chosen.size;
  }
}
