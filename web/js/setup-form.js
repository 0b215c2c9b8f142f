// The choices that a match in the browser begins from.
import { byId, fill, make } from "./dom.js";
import { words } from "./format.js";
import { recall, remember } from "./storage.js";

/** @import { Descriptor, GameOption, Setup } from "./types.js" */

const LONGEST_NAME = 24;

/**
 * Typed text as a name that a server accepts in an upload.
 * @param {string} text
 */
function cleanName(text) {
  const name = text
    .replace(/[\s\u2800]/gu, " ")
    .replace(/[\p{C}\p{Default_Ignorable_Code_Point}]/gu, "")
    .normalize()
    .replace(/^[ \p{M}]+/u, "")
    .replace(/ +/g, " ");
  return [...name].slice(0, LONGEST_NAME).join("").trim() || "Player";
}

/**
 * @param {string} title
 * @param {HTMLElement} field
 */
const labelled = (title, field) => make("label", {}, title, field);

/** @param {string[]} titles */
const choice = (titles) =>
  make("select", {}, ...titles.map((title, index) => new Option(title, String(index))));

/** @param {GameOption} option */
function optionField({ choices, min, max, preset }) {
  const field = choices.length
    ? choice(choices.map(words))
    : make("input", { type: "number", min, max, required: "" });
  field.value = String(preset);
  return field;
}

export class SetupForm {
  #game;
  #name = make("input", { placeholder: "Player", autocomplete: "nickname" });
  #mode;
  #bots = make("input", { type: "number", required: "" });
  #botsLabel = labelled("Bots", this.#bots);
  #matchOptions;
  #seatOptions;

  /** @param {Descriptor} game */
  constructor(game) {
    this.#game = game;
    this.#name.value = recall("name") ?? "";
    this.#mode = choice(game.modes.map(({ title }) => title));
    this.#matchOptions = game.match_options.map(optionField);
    this.#seatOptions = game.seat_options.map(optionField);
    fill(
      byId("choices"),
      labelled("Your name", this.#name),
      game.modes.length > 1 && labelled("Mode", this.#mode),
      this.#botsLabel,
      ...this.#matchOptions.map((field, i) => labelled(game.match_options[i].title, field)),
      ...this.#seatOptions.map((field, i) => labelled(game.seat_options[i].title, field)),
    );
    this.#mode.addEventListener("change", () => this.#fitBotsToMode());
    this.#name.addEventListener("change", () => remember("name", this.#name.value));
    this.#rememberChoices();
  }

  /**
   * The choices, with a new seed.
   * @returns {Setup}
   */
  read() {
    return {
      mode: this.#mode.selectedIndex,
      seats: 1 + this.#bots.valueAsNumber,
      seed: crypto.getRandomValues(new BigUint64Array(1))[0],
      name: cleanName(this.#name.value),
      matchOptions: this.#matchOptions.map(({ value }) => Number(value)),
      seatOptions: this.#seatOptions.map(({ value }) => Number(value)),
    };
  }

  #rememberChoices() {
    const fields = [this.#mode, this.#bots, ...this.#matchOptions, ...this.#seatOptions];
    fields.forEach((field, index) => {
      const key = `choice:${this.#game.name}:${this.#game.version}:${index}`;
      const preset = field.value;
      field.value = recall(key) ?? preset;
      if (!field.value || !field.validity.valid) field.value = preset;
      if (field === this.#mode) this.#fitBotsToMode();
      field.addEventListener("change", () => remember(key, field.value));
    });
  }

  #fitBotsToMode() {
    const { min_seats: fewest, max_seats: most } = this.#game.modes[this.#mode.selectedIndex];
    const max = (this.#game.has_bot ? most : fewest) - 1;
    const min = fewest - 1;
    const value = Math.max(min, Math.min(Number(this.#bots.value), max));
    Object.assign(this.#bots, { min, max, value });
    this.#botsLabel.hidden = min === max;
  }
}
