// The top of /players/NAME: a player's record, and their place on each leaderboard.

import { getPlayer, isRefusal, newestVersions } from "./api.js";
import { byId, make, setText } from "./dom.js";
import { boardPath, boardScore, counted } from "./format.js";
import { setTitle, sitePath } from "./site.js";
import { update } from "./update.js";

/** @import { Profile } from "./api.js" */
/** @import { Game } from "./types.js" */

/**
 * Gives nothing for a name that is no player's. Imported matches can still have it.
 * @param {string} name
 */
export function findProfile(name) {
  return getPlayer(name).catch((error) => {
    if (isRefusal(error, 404) || isRefusal(error, 400)) return undefined;
    throw error;
  });
}

/** @param {string} name */
export function showName(name) {
  setTitle(name);
  update(byId("heading"), make("bdi", {}, name));
}

/**
 * @param {Profile} profile
 * @param {Game[]} games
 */
export function showProfile({ name, matches, wins, boards }, games) {
  showName(name);
  setText(
    byId("record"),
    `${counted(matches, "match", "matches")} · ${counted(wins, "win", "wins")}`,
  );
  byId("follow-player", HTMLAnchorElement).href = sitePath(
    `watch?${new URLSearchParams({ player: name })}`,
  );
  byId("to-follow").hidden = false;
  const items = boards.map((board) => {
    const game = newestVersions(games).find((candidate) => candidate.name === board.game);
    const mode = game?.modes.find((candidate) => candidate.name === board.mode);
    if (game?.version !== board.version || !mode) return undefined;
    const place = `#${board.place} in ${game.title} ${mode.title}`;
    return make(
      "li",
      {},
      make("a", { href: boardPath(game, mode, { around: name }) }, place),
      make("a", { href: `matches/${board.match}` }, boardScore(board.score, game, mode)),
    );
  });
  update(byId("rankings"), ...items);
}
