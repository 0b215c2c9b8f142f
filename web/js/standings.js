// The players beside the picture: their places, scores and, if asked, what they are pressing.
import { byId, fill, make, setText } from "./dom.js";
import { figure, words } from "./format.js";

/** @import { Column, Control, Result, SeatedPlayer } from "./types.js" */

/** @typedef {Result & Partial<SeatedPlayer>} Shown */

const ROWS_THAT_FIT = 4;

/**
 * @param {Control} control
 * @param {number} value
 */
function controlText({ name, kind }, value) {
  if (kind === "button" || !value) return words(name);
  const cell = `${(value % 65536) - 1},${Math.floor(value / 65536) - 1}`;
  return `${words(name)} ${kind === "axis" ? value : cell}`;
}

export class Standings {
  #list;
  #controls;
  #showName;
  /** @type {{ row: HTMLElement, place: Element, tags: Element, score: Element, keys: Element[] }[]} */
  #rows = [];
  #seats = "";

  /**
   * @param {Control[]} controls
   * @param {(name: string) => Node} showName
   * @param {HTMLElement} list
   */
  constructor(
    controls = [],
    showName = (name) => make("bdi", { class: "name" }, name),
    list = byId("standings"),
  ) {
    this.#list = list;
    this.#controls = controls;
    this.#showName = showName;
  }

  /**
   * Rows keep the order of the seats, so that they hold still while places change.
   * @param {Shown[]} players
   * @param {number} followed
   */
  show(players, followed = -1) {
    const seats = players.map(({ seat, name }) => `${seat} ${name}`).join("\n");
    if (seats !== this.#seats || !this.#rows.length) {
      this.#seats = seats;
      this.#rows = players.map((player) => this.#makeRow(player));
      fill(this.#list, ...this.#rows.map(({ row }) => row));
      // A list that may scroll must be within reach of the keys.
      if (players.length > ROWS_THAT_FIT) this.#list.tabIndex = 0;
    }
    const withInputs = this.#list.classList.contains("with-inputs");
    players.forEach((player, index) => {
      const { row, place, tags, score, keys } = this.#rows[index];
      const { bot, team, left } = player;
      const notes = [bot && "bot", team > 0 && `team ${team}`, left && "left"];
      setText(tags, notes.filter(Boolean).join(" · "));
      setText(place, String(player.place));
      setText(score, String(player.score));
      row.classList.toggle("followed", players.length > 1 && player.seat === followed);
      row.classList.toggle("away", player.present === false && !left);
      if (!withInputs) return;
      keys.forEach((key, control) => {
        const value = player.controls?.[control] ?? 0;
        setText(key, controlText(this.#controls[control], value));
        key.classList.toggle("down", value !== 0);
      });
    });
  }

  /** @param {Shown} player */
  #makeRow({ name, seat }) {
    const place = make("span", { class: "place" });
    const score = make("span", { class: "score" });
    const keys = this.#controls.map(({ kind }) => make("kbd", { "data-kind": kind }));
    const tags = make("small");
    const who = make("span", { class: "who" }, this.#showName(name), tags);
    const inputs = keys.length > 0 && make("span", { class: "inputs" }, ...keys);
    return {
      row: make("li", { "data-seat": seat }, place, who, score, inputs),
      place,
      tags,
      score,
      keys,
    };
  }
}

/**
 * Fills a description list, changing only what differs.
 * @param {HTMLElement} list
 * @param {[string, string][]} facts
 */
export function showFacts(list, facts) {
  if (list.children.length !== 2 * facts.length) {
    fill(list, ...facts.flatMap(() => [make("dt"), make("dd")]));
  }
  for (const [index, text] of facts.flat().entries()) setText(list.children[index], text);
}

/**
 * The game's own result columns.
 * @param {Record<string, number>} stats
 * @param {Column[]} columns
 * @param {number} tickRate
 */
export function showStats(stats, columns, tickRate) {
  showFacts(
    byId("stats"),
    Object.entries(stats).map(([name, value]) => {
      const column = columns.find((candidate) => candidate.name === name);
      return [column?.title ?? words(name), figure(value, column, tickRate)];
    }),
  );
}
