// A match among those of its room: its result, the series' score, and the way to its rematch.
import { caster, isEmbed } from "./address.js";
import { byId, fill, make } from "./dom.js";
import { sitePath } from "./site.js";

/** @import { Child } from "./dom.js" */
/** @import { Followed, Match } from "./types.js" */

const MOST_NAMED = 4;

/**
 * Such as "Ann 2 · Bob 1".
 * @param {[name: string, figure: number][]} entries
 */
function tally(entries) {
  return entries
    .slice(0, MOST_NAMED)
    .flatMap(([name, figure], index) => [
      index > 0 && " · ",
      make("bdi", {}, name),
      " ",
      make("b", {}, String(figure)),
    ]);
}

/**
 * Nothing until someone has won a match against another.
 * @param {Followed} followed
 * @returns {Child[]}
 */
function seriesScore({ match, wins }) {
  if (!match?.best_of && !wins.some((player) => player.wins)) return [];
  const ordered = wins.length > MOST_NAMED ? [...wins].sort((a, b) => b.wins - a.wins) : wins;
  const label = match?.best_of ? `Best of ${match.best_of}` : "Series";
  return [
    make("span", { class: "quiet" }, label),
    " ",
    ...tally(ordered.map((player) => [player.name, player.wins])),
  ];
}

/** @param {Followed} followed */
export function showSeries(followed) {
  const { match, wins, next } = followed;
  const total = wins.reduce((sum, player) => sum + player.wins, 0);
  // The one win of a match that stands alone is only its result.
  const isSeries = next || total > 1 || match?.status === "live" || match?.best_of;
  fill(byId("series"), ...(isSeries ? seriesScore(followed) : []));

  const link = byId("rematch", HTMLAnchorElement);
  link.hidden = !next || isEmbed;
  link.href = sitePath(`matches/${next}`);
  // The secret goes along, but is in no link that can be copied.
  link.onclick = (event) => {
    if (!followed.caster) return;
    event.preventDefault();
    location.assign(`${link.href}?${new URLSearchParams({ caster })}`);
  };
}

/**
 * @param {Match} match
 * @returns {Child[]}
 */
function verdict({ status, players }) {
  const champions = players.filter((player) => player.won_series);
  const winners = champions.length ? champions : players.filter(({ place }) => place === 1);
  if (!champions.length && status !== "finished") return [`The match was ${status}`];
  if (players.length === 1) return ["Game over"];
  if (winners.length === players.length) return ["Level at the end"];
  const names = new Intl.ListFormat("en").formatToParts(winners.map(({ name }) => name));
  return [
    ...names.map(({ type, value }) => (type === "element" ? make("bdi", {}, value) : value)),
    champions.length ? " won the series" : " won",
  ];
}

/**
 * What a follower sees between matches.
 * @param {Followed & { match: Match }} followed
 * @param {string} outlook What comes next.
 */
export function resultCard(followed, outlook) {
  const players = [...followed.match.players].sort((a, b) => a.place - b.place);
  return make(
    "div",
    { id: "result", class: "notice", role: "status" },
    make("h2", {}, ...verdict(followed.match)),
    make("p", {}, ...tally(players.map(({ name, score }) => [name, score]))),
    make("p", { class: "series" }, ...seriesScore(followed)),
    make("p", { class: "quiet" }, outlook),
  );
}
