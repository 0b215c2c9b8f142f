// /leaderboards: the top of every board, or with ?game=G&mode=M a page of one. That begins at its
// top, at `cursor`, or `around` a player, and with by=rating it is the mode's ratings.
import { getBoard, getGames, isRefusal, keepFresh, newestVersions } from "./api.js";
import { byId, fill, icon, linkButton, loadFailure, make, notice } from "./dom.js";
import { boardPath, boardScore, isSameName, playerLink, titleOf } from "./format.js";
import { isRated, PROVISIONAL, ratingText } from "./rating.js";
import { update } from "./update.js";

/** @import { Entry, Rating } from "./api.js" */
/** @import { Game } from "./types.js" */

/** @typedef {{ game: Game, mode: Game["modes"][number], byRating: boolean }} Board */
/** @typedef {Entry | (Rating & { name: string })} Row */

const TOP = 10;
const PAGE = 50;

const query = new URLSearchParams(location.search);
const content = byId("boards");
const isAlone = query.has("game") && query.has("mode");
const wantsRatings = query.get("by")?.toLowerCase() === "rating";
const cursor = (isAlone && query.get("cursor")) || "";
const around = (isAlone && !cursor && query.get("around")?.trim()) || "";

/**
 * @param {Board} board
 * @param {Record<string, string>} [page]
 */
function pathOf({ game, mode, byRating }, page) {
  return boardPath(game, mode, { ...(byRating && { by: "rating" }), ...page });
}

/**
 * @param {Board} board
 * @param {Entry} entry
 */
function scoreCells({ game, mode }, { name, score, match }) {
  const watch = { href: `matches/${match}`, class: "tool", title: `Watch the match of ${name}` };
  const race = {
    href: `matches/${match}?${new URLSearchParams({ race: name })}`,
    class: "tool",
    title: `Race the ghost of ${name}`,
  };
  return [
    make("td", { class: "number score" }, boardScore(score, game, mode)),
    make(
      "td",
      { class: "links" },
      game.draws && make("a", race, icon("flag")),
      make("a", watch, icon("play")),
    ),
  ];
}

/** @param {Rating} entry */
function ratingCells({ rating, provisional, matches }) {
  const title = provisional ? PROVISIONAL : undefined;
  return [
    make("td", { class: "number quiet" }, String(matches)),
    make("td", { class: "number score", title }, ratingText(rating, provisional)),
  ];
}

/**
 * @param {Board} board
 * @param {Row} entry
 */
function row(board, entry) {
  const { place, name } = entry;
  return make(
    "tr",
    { "data-place": place, "aria-current": isSameName(name, around) ? "true" : undefined },
    make("td", { class: "place" }, String(place)),
    make("td", { class: "players" }, playerLink(name)),
    ...("rating" in entry ? ratingCells(entry) : scoreCells(board, entry)),
  );
}

/** @param {Board} board */
function figureHeadings({ game, mode: { ranked_by: column }, byRating }) {
  const heading = (/** @type {string} */ title) => make("th", { class: "number" }, title);
  if (byRating) return [heading("Matches"), heading("Rating")];
  return [
    heading(column ? titleOf(game.columns, column) : "Score"),
    make("th", {}, make("span", { class: "unseen" }, "Replay")),
  ];
}

/**
 * @param {Board} board
 * @param {Row[]} entries
 */
function table(board, entries) {
  const headings = [make("th", {}, "#"), make("th", {}, "Player"), ...figureHeadings(board)];
  const rows = entries.map((entry) => row(board, entry));
  const head = make("thead", {}, make("tr", {}, ...headings));
  return make("table", {}, head, make("tbody", {}, ...rows));
}

/**
 * @param {Board} board
 * @param {string | null} next
 */
function onward(board, next) {
  if (!isAlone) {
    const label = board.byRating ? "All ratings" : "The whole board";
    return next && make("a", { href: pathOf(board), class: "rest" }, label);
  }
  const top = (cursor || around) && linkButton("Top of the board", pathOf(board));
  const lower = next && linkButton("Next", pathOf(board, { cursor: next }));
  return (top || lower) && make("nav", { class: "pager", "aria-label": "Pages" }, top, lower);
}

/** @param {Board} board */
function whyEmpty({ byRating }) {
  if (around) return [make("bdi", {}, around), " has no place on this board."];
  if (cursor) return ["The board ends before this page."];
  return [byRating ? "No rated matches yet." : "No ranked matches yet."];
}

/**
 * Leads from a mode's scores to its ratings, and back.
 * @param {Board} board
 */
function kinds(board) {
  const tab = (/** @type {string} */ label, /** @type {boolean} */ byRating) => {
    const href = pathOf({ ...board, byRating }, around ? { around } : {});
    const current = byRating === board.byRating ? "page" : undefined;
    return make("a", { href, "aria-current": current }, label);
  };
  const tabs = [tab("Best scores", false), tab("Ratings", true)];
  return make("nav", { class: "tabs", "aria-label": "Ranked by" }, ...tabs);
}

/**
 * Among other boards, ratings are shown only if there are some.
 * @param {Board} board
 */
async function section(board) {
  const { game, mode, byRating } = board;
  const page = { limit: String(isAlone ? PAGE : TOP), cursor, around };
  const kind = byRating ? "ratings" : "leaderboard";
  const isOptional = byRating && !isAlone;
  const { entries, next } = await getBoard(kind, game.name, mode.name, page).catch((error) => {
    const isEmpty = (around && isRefusal(error, 404)) || (isOptional && isRefusal(error, 503));
    if (isEmpty) return { entries: [], next: null };
    throw error;
  });
  if (isOptional && !entries.length) return [];
  const subtitle = isOptional ? `${mode.title} ratings` : mode.title;
  return make(
    "section",
    { class: "board" },
    make("h2", {}, game.title, " ", make("span", { class: "quiet" }, subtitle)),
    isAlone && isRated(mode) && kinds(board),
    entries.length ? table(board, entries) : make("p", { class: "quiet" }, ...whyEmpty(board)),
    onward(board, next),
  );
}

/** @param {Board[]} boards */
async function show(boards) {
  const none = notice("No such leaderboard", "This server has no game and mode of that name.");
  const isEmpty = (/** @type {Element} */ shown) => Number(!shown.querySelector("table"));
  const sections = (await Promise.all(boards.map(section)))
    .flat()
    .sort((a, b) => isEmpty(a) - isEmpty(b));
  update(content, ...sections, !sections.length && none);
  return sections.length > 0;
}

/** @param {Board} board */
function offerSearch({ game, mode, byRating }) {
  const form = byId("find", HTMLFormElement);
  for (const [name, value] of Object.entries({ game: game.name, mode: mode.name, around })) {
    /** @type {HTMLInputElement} */ (form.elements.namedItem(name)).value = value;
  }
  if (byRating) form.append(make("input", { type: "hidden", name: "by", value: "rating" }));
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
    .filter(({ mode }) => isChosen("mode", mode))
    .flatMap((board) => [true, false].map((byRating) => ({ ...board, byRating })))
    .filter(({ mode, byRating }) => isRated(mode) || !byRating)
    .filter(({ byRating }) => !isAlone || byRating === wantsRatings);
  if (isAlone && boards.length) offerSearch(boards[0]);
  content.classList.toggle("alone", isAlone);
  if (await show(boards)) keepFresh(() => show(boards));
  content.querySelector("[aria-current]")?.scrollIntoView({ block: "center" });
} catch (error) {
  const action = isRefusal(error, 400) ? linkButton("All leaderboards", "leaderboards") : undefined;
  fill(content, loadFailure("The leaderboards", error, action));
}
content.ariaBusy = "false";
