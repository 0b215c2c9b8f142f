// /leaderboards: the top of every board, or with ?game=G&mode=M a page of one. That begins at its
// top, at `cursor`, or `around` a player.
import { getGames, getLeaderboard, isRefusal, keepFresh, newestVersions } from "./api.js";
import { byId, fill, icon, linkButton, loadFailure, make, notice } from "./dom.js";
import { boardPath, boardScore, isSameName, playerLink, titleOf } from "./format.js";
import { update } from "./update.js";

/** @import { Entry } from "./api.js" */
/** @import { Game } from "./types.js" */

/** @typedef {{ game: Game, mode: Game["modes"][number] }} Board */

const TOP = 10;
const PAGE = 50;

const query = new URLSearchParams(location.search);
const content = byId("boards");
const isAlone = query.has("game") && query.has("mode");
const cursor = (isAlone && query.get("cursor")) || "";
const around = (isAlone && !cursor && query.get("around")?.trim()) || "";

/**
 * @param {Board} board
 * @param {Entry} entry
 */
function row({ game, mode }, { place, name, score, match }) {
  const watch = { href: `matches/${match}`, class: "tool", title: `Watch the match of ${name}` };
  const race = {
    href: `matches/${match}?${new URLSearchParams({ race: name })}`,
    class: "tool",
    title: `Race the ghost of ${name}`,
  };
  return make(
    "tr",
    { "data-place": place, "aria-current": isSameName(name, around) ? "true" : undefined },
    make("td", { class: "place" }, String(place)),
    make("td", { class: "players" }, playerLink(name)),
    make("td", { class: "number score" }, boardScore(score, game, mode)),
    make(
      "td",
      { class: "links" },
      game.draws && make("a", race, icon("flag")),
      make("a", watch, icon("play")),
    ),
  );
}

/**
 * @param {Board} board
 * @param {Entry[]} entries
 */
function table(board, entries) {
  const { ranked_by: column } = board.mode;
  const headings = make(
    "tr",
    {},
    make("th", {}, "#"),
    make("th", {}, "Player"),
    make("th", { class: "number" }, column ? titleOf(board.game.columns, column) : "Score"),
    make("th", {}, make("span", { class: "unseen" }, "Replay")),
  );
  const rows = entries.map((entry) => row(board, entry));
  return make("table", {}, make("thead", {}, headings), make("tbody", {}, ...rows));
}

/**
 * @param {Board} board
 * @param {string | null} next
 */
function onward({ game, mode }, next) {
  if (!isAlone) {
    return next && make("a", { href: boardPath(game, mode), class: "rest" }, "The whole board");
  }
  const top = (cursor || around) && linkButton("Top of the board", boardPath(game, mode));
  const lower = next && linkButton("Next", boardPath(game, mode, { cursor: next }));
  return (top || lower) && make("nav", { class: "pager", "aria-label": "Pages" }, top, lower);
}

function whyEmpty() {
  if (around) return [make("bdi", {}, around), " has no place on this board."];
  return [cursor ? "The board ends before this page." : "No ranked matches yet."];
}

/** @param {Board} board */
async function section(board) {
  const { game, mode } = board;
  const page = { limit: String(isAlone ? PAGE : TOP), cursor, around };
  const { entries, next } = await getLeaderboard(game.name, mode.name, page).catch((error) => {
    if (around && isRefusal(error, 404)) return { entries: [], next: null };
    throw error;
  });
  return make(
    "section",
    { class: "board" },
    make("h2", {}, game.title, " ", make("span", { class: "quiet" }, mode.title)),
    entries.length ? table(board, entries) : make("p", { class: "quiet" }, ...whyEmpty()),
    onward(board, next),
  );
}

/** @param {Board[]} boards */
async function show(boards) {
  const none = notice("No such leaderboard", "This server has no game and mode of that name.");
  const isEmpty = (/** @type {Element} */ shown) => Number(!shown.querySelector("table"));
  const sections = (await Promise.all(boards.map(section))).sort((a, b) => isEmpty(a) - isEmpty(b));
  update(content, ...sections, !sections.length && none);
  return sections.length > 0;
}

/** @param {Board} board */
function offerSearch({ game, mode }) {
  const form = byId("find", HTMLFormElement);
  for (const [name, value] of Object.entries({ game: game.name, mode: mode.name, around })) {
    /** @type {HTMLInputElement} */ (form.elements.namedItem(name)).value = value;
  }
  form.hidden = false;
}

/**
 * @param {string} parameter
 * @param {{ name: string }} choice
 */
const isChosen = (parameter, { name }) => (query.get(parameter)?.toLowerCase() ?? name) === name;

try {
  const games = newestVersions((await getGames()).games);
  const tabs = [{ name: "", title: "All games" }, ...games].map(({ name, title }) => {
    const tab = make("a", { href: name ? `leaderboards?game=${name}` : "leaderboards" }, title);
    if (name === (query.get("game") ?? "")) tab.ariaCurrent = "page";
    return tab;
  });
  fill(byId("tabs"), ...tabs);

  const boards = games
    .filter((game) => isChosen("game", game))
    .flatMap((game) => game.modes.map((mode) => ({ game, mode })))
    .filter(({ mode }) => isChosen("mode", mode));
  if (isAlone && boards.length) offerSearch(boards[0]);
  content.classList.toggle("alone", isAlone);
  if (await show(boards)) keepFresh(() => show(boards));
  content.querySelector("[aria-current]")?.scrollIntoView({ block: "center" });
} catch (error) {
  const action = isRefusal(error, 400) ? linkButton("All leaderboards", "leaderboards") : undefined;
  fill(content, loadFailure("The leaderboards", error, action));
}
content.ariaBusy = "false";
