// /events/NAME: an event's live matches, standings and results.
import { getEvent, getGames, getMatches, isRefusal, keepFresh } from "./api.js";
import { byId, fill, icon, linkButton, loadFailure, make, notice } from "./dom.js";
import { counted, leftMark, nameInPath, playerLink, statusBadge, titleOf, when } from "./format.js";
import { pagePath, setTitle } from "./site.js";
import { update } from "./update.js";

/** @import { Standing } from "./api.js" */
/** @import { Child } from "./dom.js" */
/** @import { Game, Match } from "./types.js" */

const MOST_MATCHES = 50;
const MOST_NAMES = 4;

const name = nameInPath("events", pagePath()) ?? "";
const content = byId("boards");

/**
 * @param {string} heading
 * @param {Child[]} children
 */
const section = (heading, ...children) =>
  make("section", { class: "board" }, make("h2", {}, heading), ...children);

/** @param {Standing[]} standings */
function standingsTable(standings) {
  /** @type {["series_won" | "wins" | "draws" | "losses", string][]} */
  const all = [
    ["series_won", "Series"],
    ["wins", "Won"],
    ["draws", "Drawn"],
    ["losses", "Lost"],
  ];
  const columns = all.filter(([key]) => key === "wins" || standings.some((row) => row[key]));
  const headings = columns.map(([, title]) => make("th", { class: "number" }, title));
  const rows = standings.map((row) =>
    make(
      "tr",
      { "data-place": row.place },
      make("td", { class: "place" }, String(row.place)),
      make("td", { class: "players" }, playerLink(row.name)),
      ...columns.map(([key]) => make("td", { class: "number" }, String(row[key]))),
    ),
  );
  const head = make("tr", {}, make("th", {}, "#"), make("th", {}, "Player"), ...headings);
  return make(
    "table",
    { id: "event-standings" },
    make("thead", {}, head),
    make("tbody", {}, ...rows),
  );
}

/**
 * @param {Match} match
 * @param {Game[]} games
 */
function matchRow(match, games) {
  const { id, status, best_of: bestOf, series_over: over } = match;
  const best = [...match.players].sort((a, b) => a.place - b.place).slice(0, MOST_NAMES);
  const isDecided = status !== "live" && match.players.some(({ place }) => place > 1);
  const scores = best.flatMap(({ name, score, place, left }) => [
    " · ",
    make(
      "span",
      { class: isDecided && place === 1 ? "winner" : undefined },
      playerLink(name),
      ` ${score}`,
    ),
    left && leftMark(),
  ]);
  const wins = best.map((player) => player.series_wins).join("–");
  const series = over === undefined ? `best of ${bestOf}` : `series ${over ? "ended " : ""}${wins}`;
  const about = [
    titleOf(games, match.game),
    bestOf && series,
    match.disqualified && "disqualified",
  ];
  const watch = { href: `matches/${id}`, class: "tool", title: "Watch this match" };
  return make(
    "tr",
    { "data-match": id },
    make(
      "td",
      { class: "players" },
      ...scores.slice(1),
      make("br"),
      make("small", { class: "quiet" }, about.filter(Boolean).join(" · ")),
    ),
    make(
      "td",
      { class: "date" },
      status === "finished" ? when(match.started_at) : statusBadge(status),
    ),
    make("td", { class: "links" }, make("a", watch, icon("play"))),
  );
}

/**
 * @param {Match[]} matches
 * @param {Game[]} games
 */
const matchTable = (matches, games) =>
  make("table", {}, make("tbody", {}, ...matches.map((match) => matchRow(match, games))));

/** @param {string} shown */
function showName(shown) {
  setTitle(shown);
  update(byId("heading"), make("bdi", {}, shown));
}

/** @param {Game[]} games */
async function show(games) {
  const list = (more = {}) =>
    getMatches(new URLSearchParams({ event: name, limit: String(MOST_MATCHES), ...more }));
  const [event, latest, { matches: live }] = await Promise.all([
    getEvent(name),
    list(),
    list({ status: "live" }),
  ]);
  const ended = latest.matches.filter(({ status }) => status !== "live");
  showName(live[0]?.event ?? event.name);
  if (!live.length && !ended.length) {
    const text = "Its matches appear here as they begin, with no need to reload.";
    update(content, notice("This event has no matches yet", text));
    return true;
  }
  const none = (/** @type {string} */ text) => make("p", { class: "quiet" }, text);
  const all = { href: `api/matches.csv?${new URLSearchParams({ event: name })}`, class: "rest" };
  update(
    content,
    make(
      "div",
      {},
      live.length > 0 && section("Live", matchTable(live, games)),
      section(
        "Standings",
        event.standings.length ? standingsTable(event.standings) : none("No results yet."),
      ),
    ),
    ended.length > 0 &&
      section(
        "Results",
        matchTable(ended, games),
        make("a", all, `${counted(event.matches, "match", "matches")} as CSV`),
      ),
  );
  return true;
}

showName(name);
byId("follow", HTMLAnchorElement).search = String(new URLSearchParams({ event: name }));
try {
  const { games } = await getGames();
  await show(games);
  keepFresh(() => show(games));
} catch (error) {
  const action = isRefusal(error, 404) ? linkButton("Browse matches", "matches") : undefined;
  fill(content, loadFailure("The event", error, action));
}
content.ariaBusy = "false";
