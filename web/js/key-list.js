// The list of a game's keys, in which the player can choose others.
import { button, byId, fill, make } from "./dom.js";
import { recall, remember } from "./storage.js";

/** @import { Build } from "./build.js" */
/** @typedef {{ control: number, value: number, label: string, keys: string[] }} Binding */

/** @type {Record<string, string>} */
export const ARROWS = { left: "←", right: "→", up: "↑", down: "↓" };

/** @param {string} code */
function keyName(code) {
  if (code.startsWith("Arrow")) return ARROWS[code.slice(5).toLowerCase()];
  return { MouseLeft: "Click", MouseRight: "Right click" }[code] ?? code.replace(/^Key|^Digit/, "");
}

export class KeyList {
  #build;
  #storageKey;
  #bindings;
  #presets;
  /** @type {Map<string, string>} The key that the player chose, by the binding's label. */
  #chosen = new Map();
  /** @type {Binding | undefined} The one that takes the next key. */
  #waiting;
  #buttons;
  #reset = button("Reset keys", () => this.#choose(new Map()));

  /**
   * @param {Build} build
   * @param {Binding[]} bindings This keeps their `keys` as the player wants them.
   */
  constructor(build, bindings) {
    this.#build = build;
    this.#storageKey = `keys:${build.game.name}`;
    this.#bindings = bindings;
    this.#presets = bindings.map(({ keys }) => keys);
    this.#buttons = bindings.map((binding) => {
      const change = make("button", { type: "button", title: `Change the ${binding.label} key` });
      change.addEventListener("click", () => this.#waitFor(binding));
      change.addEventListener("blur", () => this.#waiting === binding && this.#waitFor(undefined));
      return change;
    });
    const rows = bindings.flatMap(({ label }, index) => [
      make("dt", {}, label),
      make("dd", {}, this.#buttons[index]),
    ]);
    const hint = make("p", { class: "quiet" }, "Click a key to change it. Game pads work too.");
    fill(byId("keys"), make("dl", {}, ...rows), hint, this.#reset);
    this.#choose(new Map(new URLSearchParams(recall(this.#storageKey) ?? "")));
    // In the capture phase, so that the chosen key does nothing else.
    addEventListener("keydown", (event) => this.#take(event), true);
  }

  /** @param {KeyboardEvent} event */
  #take(event) {
    const { code } = event;
    const binding = this.#waiting;
    if (!binding || code === "Tab") return;
    event.preventDefault();
    event.stopImmediatePropagation();
    this.#waitFor(undefined);
    if (!code || code === "Escape") return;
    const others = [...this.#chosen].filter(([, key]) => key !== code);
    this.#choose(new Map([...others, [binding.label, code]]));
  }

  /** @param {Binding | undefined} binding */
  #waitFor(binding) {
    this.#waiting = binding;
    this.#show();
  }

  /**
   * A chosen key replaces its binding's keys, though not the mouse, and is taken from any other.
   * @param {Map<string, string>} chosen
   */
  #choose(chosen) {
    const taken = [...chosen.values()];
    this.#chosen = chosen;
    this.#bindings.forEach((binding, index) => {
      const key = chosen.get(binding.label);
      const kept = this.#presets[index].filter((code) =>
        key ? code.startsWith("Mouse") : !taken.includes(code),
      );
      binding.keys = key ? [...kept, key] : kept;
      const prompt = binding.keys.find((code) => !code.startsWith("Mouse")) ?? binding.keys[0];
      this.#build.nameKey(binding.control, binding.value < 0, keyName(prompt ?? ""));
    });
    remember(this.#storageKey, chosen.size ? String(new URLSearchParams([...chosen])) : null);
    this.#show();
  }

  #show() {
    this.#bindings.forEach((binding, index) => {
      const keys = binding.keys.map((code) => make("kbd", {}, keyName(code)));
      if (binding === this.#waiting) fill(this.#buttons[index], "Press a key…");
      else fill(this.#buttons[index], ...keys, !keys.length && "None");
    });
    this.#reset.hidden = !this.#chosen.size;
  }
}
