// The table of matches: its columns, its rows, and moving through them with the keys.
import { byId, fill, icon, isTyping, make } from "./dom.js";
import {
  clock,
  figure,
  LISTED_PLAYERS,
  leftMark,
  playerLink,
  playerList,
  statusBadge,
  titleOf,
  when,
} from "./format.js";
import { nameSearch } from "./name-search.js";

/** @import { Child } from "./dom.js" */
/** @import { Game, Match, Result } from "./types.js" */

/** @typedef {(player: Result) => number} Relevance How much the viewer is looking for them. */

/** Those whom a search has found come first, and then the one whose table it is, if not all fit. */
const [FOUND, SUBJECT] = [2, 1];

/**
 * @typedef {object} TableColumn
 * @property {string} title
 * @property {string} style
 * @property {string} [sort]
 * @property {(match: Match, game: Game | undefined, relevance: Relevance) => Child[]} cell
 */

/**
 * Whose table it is.
 * @typedef {object} Subject
 * @property {(player: Result) => boolean} is
 * @property {(match: Match) => boolean} isBest Whether it holds their place on a leaderboard.
 */

/** @type {TableColumn} */
const SCORE_COLUMN = {
  title: "Score",
  style: "number score",
  sort: "score",
  cell: ({ score }) => [String(score)],
};

/** @type {TableColumn[]} */
const COMMON_COLUMNS = [
  { title: "Game", style: "game", cell: (match, game) => [game?.title ?? match.game] },
  { title: "Mode", style: "mode", cell: (match, game) => [titleOf(game?.modes, match.mode)] },
  {
    title: "Players",
    style: "players",
    cell({ players }, _, relevance) {
      const show = (/** @type {Result} */ player) =>
        relevance(player) === FOUND
          ? make("mark", {}, playerLink(player.name))
          : playerLink(player.name);
      return playerList(players, show, relevance);
    },
  },
  SCORE_COLUMN,
  {
    title: "Length",
    style: "number length",
    sort: "ticks",
    cell: (match) => [clock(match.ticks, match.tick_rate)],
  },
  { title: "Date", style: "date", sort: "started_at", cell: (match) => [when(match.started_at)] },
  { title: "Status", style: "state", cell: ({ status }) => [statusBadge(status)] },
];

/** @type {TableColumn} Rows of different games cannot share their own columns. */
const RESULTS_COLUMN = {
  title: "Results",
  style: "results",
  cell({ stats, tick_rate: tickRate }, game) {
    const results = (game?.columns ?? [])
      .filter(({ name }) => name in stats)
      .map((column) => {
        const value = figure(stats[column.name], column, tickRate);
        return make("span", {}, `${column.title} `, make("b", {}, value));
      });
    const title = results.map(({ textContent }) => textContent).join(", ");
    return [make("div", { title }, ...results)];
  },
};

/** @type {TableColumn} */
const LINKS_COLUMN = {
  title: "",
  style: "links",
  cell: ({ id }) => [
    make("a", { href: `matches/${id}`, class: "tool watch", title: "Watch" }, icon("play")),
    make("a", { href: `matches/${id}.rpl`, class: "tool", title: "Download" }, icon("download")),
  ],
};

/**
 * @param {Game} game
 * @returns {TableColumn[]}
 */
function ownColumns(game) {
  return game.columns.map((column) => ({
    title: column.title,
    style: "number own",
    cell: ({ stats, tick_rate: tickRate }) => [
      column.name in stats && figure(stats[column.name], column, tickRate),
    ],
  }));
}

/**
 * The subject's own place and score, before the match's.
 * @param {Subject} subject
 * @returns {TableColumn[]}
 */
function subjectColumns(subject) {
  /** @type {(show: (own: Result, match: Match) => Child[]) => TableColumn["cell"]} */
  const ofSubject = (show) => (match) => {
    const own = match.players.find(subject.is);
    return own ? show(own, match) : [];
  };
  return [
    {
      title: "Place",
      style: "own standing",
      cell: ofSubject(({ place, left }, { players }) => [
        `${place} of ${players.length}`,
        left && leftMark(),
      ]),
    },
    {
      title: "Score",
      style: "number score",
      cell: ofSubject(({ score }, match) => [
        subject.isBest(match) && make("small", { class: "best" }, "Best "),
        String(score),
      ]),
    },
    { ...SCORE_COLUMN, title: "Top score", style: "number own" },
  ];
}

export class MatchTable {
  #body = byId("rows", HTMLTableSectionElement);
  #games;
  #common;
  #subject;
  #isFound = nameSearch("");
  /** @type {TableColumn[]} */
  #columns = [];

  /**
   * @param {Game[]} games
   * @param {Subject} [subject]
   */
  constructor(games, subject) {
    this.#common = COMMON_COLUMNS.flatMap((column) =>
      subject && column === SCORE_COLUMN ? subjectColumns(subject) : column,
    );
    this.#games = games;
    this.#subject = subject;
    addEventListener("keydown", (event) => this.#moveSelection(event));
    this.#body.addEventListener("click", ({ target }) => {
      if (!(target instanceof Element) || target.closest("a") || String(getSelection())) return;
      watchLink(target.closest("tr"))?.click();
    });
  }

  /** The id of the match whose row has the focus. */
  get selected() {
    return this.#body.querySelector("tr:focus-within")?.id;
  }

  /** @param {string} [id] The first row, if there is no such match. */
  select(id) {
    watchLink(this.#body.rows.namedItem(id ?? "") ?? this.#body.rows[0])?.focus();
  }

  /**
   * @param {Match[]} matches
   * @param {{ sort: string, order: string, linkTo: (sort: string) => string }} sorting
   * @param {string} searched
   */
  show(matches, { sort, order, linkTo }, searched) {
    const { selected } = this;
    this.#isFound = nameSearch(searched);
    const oneGame = matches.every(({ game }) => game === matches[0].game);
    const game = oneGame && matches[0] && this.#gameOf(matches[0]);
    const results = game ? ownColumns(game) : [RESULTS_COLUMN];
    this.#columns = [...this.#common, ...results, LINKS_COLUMN];

    const headings = this.#columns.map((column) => {
      const heading = make("th", { scope: "col", class: column.style });
      if (column.sort === sort) heading.ariaSort = order === "asc" ? "ascending" : "descending";
      if (!column.title) return fill(heading, make("span", { class: "unseen" }, "Replay"));
      if (!column.sort) return fill(heading, column.title);
      const link = { href: linkTo(column.sort), id: `sort-${column.sort}`, "data-view": "" };
      heading.classList.add("sortable");
      return fill(heading, make("a", link, column.title));
    });
    fill(byId("headings"), ...headings);
    const rows = matches.map((match) => make("tr", { id: match.id }, ...this.#cells(match)));
    fill(this.#body, ...rows);
    if (selected) this.select(selected);
  }

  /**
   * Changes the match's row in place, so that nothing moves under the pointer.
   * @param {Match} match
   */
  update(match) {
    const row = this.#body.rows.namedItem(match.id);
    this.#cells(match).forEach((cell, index) => {
      if (!row?.cells[index].isEqualNode(cell)) row?.cells[index].replaceWith(cell);
    });
  }

  /** @param {Match} match */
  #gameOf({ game, version }) {
    const versions = this.#games.filter(({ name }) => name === game);
    return versions.find((candidate) => candidate.version === version) ?? versions[0];
  }

  /** @param {Match} match */
  #cells(match) {
    const game = this.#gameOf(match);
    /** @type {Relevance} */
    const relevance = (player) => {
      if (this.#subject?.is(player)) return match.players.length > LISTED_PLAYERS ? SUBJECT : 0;
      return this.#isFound(player.name) ? FOUND : 0;
    };
    return this.#columns.map(({ title, style, cell }) =>
      make("td", { class: style, "data-title": title }, ...cell(match, game, relevance)),
    );
  }

  /** @param {KeyboardEvent} event */
  #moveSelection(event) {
    if (isTyping(event)) return;
    const rows = [...this.#body.rows];
    const at = rows.findIndex(({ id }) => id === this.selected);
    /** @type {Record<string, number>} */
    const moves = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: rows.length - 1 };
    if (!(event.key in moves) || (at < 0 && event.key !== "ArrowDown")) return;
    event.preventDefault();
    watchLink(rows[moves[event.key]])?.focus();
  }
}

/**
 * @param {Element | null | undefined} row
 * @returns {HTMLElement | null | undefined}
 */
function watchLink(row) {
  return row?.querySelector(".watch");
}
