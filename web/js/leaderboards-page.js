// /leaderboards: the top of every board, or with ?game=G&mode=M the whole of one.
import { getGames, getLeaderboard, newestVersions } from "./api.js";
import { byId, fill, icon, loadFailure, make, notice } from "./dom.js";
import { boardPath, boardScore, playerLink, rankOf, titleOf } from "./format.js";

/** @import { Game } from "./types.js" */

const TOP = 10;

/**
 * @param {Game} game
 * @param {Game["modes"][number]} mode
 * @param {number} most
 */
async function board(game, mode, most) {
  const { entries } = await getLeaderboard(game.name, mode.name);
  const rows = entries.slice(0, most).map(({ name, score, match }) => {
    const watch = { href: `/matches/${match}`, class: "tool", title: `Watch the match of ${name}` };
    return make(
      "tr",
      {},
      make("td", { class: "place" }, String(rankOf(score, entries))),
      make("td", { class: "players" }, playerLink(name)),
      make("td", { class: "number score" }, boardScore(score, game, mode)),
      make("td", { class: "links" }, make("a", watch, icon("play"))),
    );
  });
  const measure = mode.ranked_by ? titleOf(game.columns, mode.ranked_by) : "Score";
  const headings = make(
    "tr",
    {},
    make("th", {}, "#"),
    make("th", {}, "Player"),
    make("th", { class: "number" }, measure),
    make("th", {}, make("span", { class: "unseen" }, "Replay")),
  );
  const more = entries.length > most;
  return make(
    "section",
    { class: "board" },
    make("h2", {}, game.title, " ", make("span", { class: "quiet" }, mode.title)),
    rows.length
      ? make("table", {}, make("thead", {}, headings), make("tbody", {}, ...rows))
      : make("p", { class: "quiet" }, "No ranked matches yet."),
    more && make("a", { href: boardPath(game, mode), class: "rest" }, `Top ${entries.length}`),
  );
}

const query = new URLSearchParams(location.search);
const content = byId("boards");

/**
 * @param {string} parameter
 * @param {{ name: string }} choice
 */
const isChosen = (parameter, { name }) => (query.get(parameter)?.toLowerCase() ?? name) === name;

try {
  const games = newestVersions((await getGames()).games);
  const tabs = [{ name: "", title: "All games" }, ...games].map(({ name, title }) => {
    const tab = make("a", { href: name ? `?game=${name}` : location.pathname }, title);
    if (name === (query.get("game") ?? "")) tab.ariaCurrent = "page";
    return tab;
  });
  fill(byId("tabs"), ...tabs);

  const boards = games
    .filter((game) => isChosen("game", game))
    .flatMap((game) =>
      game.modes
        .filter((mode) => isChosen("mode", mode))
        .map((mode) => board(game, mode, query.has("mode") ? Number.POSITIVE_INFINITY : TOP)),
    );
  const none = notice("No such leaderboard", "This server has no game and mode of that name.");
  const isEmpty = (/** @type {Element} */ section) => Number(!section.querySelector("table"));
  const sections = (await Promise.all(boards)).sort((a, b) => isEmpty(a) - isEmpty(b));
  fill(content, ...sections, !sections.length && none);
} catch (error) {
  fill(content, loadFailure("The leaderboards", error));
}
content.ariaBusy = "false";
