// A player's ratings on their page, each with a graph of its history.
import { getRatingHistory, newestVersions } from "./api.js";
import { byId, fill, make, makeSvg } from "./dom.js";
import { boardPath, counted, fullDate, when } from "./format.js";
import { PROVISIONAL, ratingText } from "./rating.js";

/** @import { Profile, RatingPoint } from "./api.js" */
/** @import { Game } from "./types.js" */

/** The least range that a graph spans, so that a few points do not look like a leap. */
const LEAST_SPAN = 100;

let shown = "[]";

/**
 * Matches are evenly spaced. By the clock, each evening's play would be one upright line.
 * @param {RatingPoint[]} history
 */
function graph(history) {
  const values = history.map(({ rating }) => rating);
  const [lowest, highest] = [Math.min(...values), Math.max(...values)];
  const margin = Math.max(0, Math.ceil((LEAST_SPAN - (highest - lowest)) / 2));
  const [bottom, top] = [lowest - margin, highest + margin];
  const last = history.length - 1;
  const points = values.map((value, index) => `${index},${top - value}`).join(" ");
  const picture = makeSvg(
    "svg",
    {
      viewBox: `0 0 ${last} ${top - bottom}`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": `From ${values[0]} to ${values[last]}, and at most ${highest}`,
    },
    makeSvg("polygon", { points: `0,${top - bottom} ${points} ${last},${top - bottom}` }),
    ...history.map(({ at, rating }, index) =>
      makeSvg(
        "rect",
        { x: index - 0.5, width: 1, height: top - bottom },
        makeSvg("title", {}, `${rating} on ${fullDate(at)}`),
      ),
    ),
    makeSvg("polyline", { points }),
  );
  const axis = (/** @type {string} */ name, /** @type {(Node | string)[]} */ ...ends) =>
    make("div", { class: name }, ...ends.map((end) => make("span", {}, end)));
  return make(
    "div",
    { class: "rating-graph" },
    axis("values", String(top), String(bottom)),
    picture,
    axis("dates", when(history[0].at), when(history[last].at)),
  );
}

/**
 * @param {string} name
 * @param {Profile["ratings"][number]} rated
 * @param {Game[]} games
 */
async function card(name, rated, games) {
  const game = newestVersions(games).find((candidate) => candidate.name === rated.game);
  const mode = game?.modes.find((candidate) => candidate.name === rated.mode);
  if (!game || !mode) return undefined;
  const { history } = await getRatingHistory(name, game.name, mode.name);
  const { rating, provisional, place, matches } = rated;
  const board = boardPath(game, mode, { by: "rating", around: name });
  return make(
    "li",
    {},
    make("h2", {}, game.title, " ", make("span", { class: "quiet" }, mode.title)),
    make(
      "p",
      { class: "quiet" },
      make(
        "strong",
        { title: provisional ? PROVISIONAL : undefined },
        ratingText(rating, provisional),
      ),
      make("a", { href: board }, `#${place} by rating`),
      ` · ${counted(matches, "match", "matches")}${provisional ? " · provisional" : ""}`,
    ),
    history.length > 1 && graph(history),
  );
}

/**
 * Fetches the histories only when a rating has changed.
 * @param {Profile} profile
 * @param {Game[]} games
 */
export async function showRatings({ name, ratings }, games) {
  const wanted = JSON.stringify(ratings);
  if (wanted === shown) return;
  fill(byId("ratings"), ...(await Promise.all(ratings.map((each) => card(name, each, games)))));
  shown = wanted;
}
