// What a player is told when their match has ended, offline or in a room.
import { notice } from "./dom.js";

/** @import { Child } from "./dom.js" */
/** @import { Descriptor, SeatedPlayer } from "./types.js" */

/** @param {number} place */
function ordinal(place) {
  const suffix = Math.floor((place % 100) / 10) === 1 ? "" : ["", "st", "nd", "rd"][place % 10];
  return place + (suffix || "th");
}

/**
 * A game with a goal says who has won. In any other the places do.
 * @param {SeatedPlayer} own
 * @param {SeatedPlayer[]} players
 */
function verdict({ outcome, place }, players) {
  if (outcome === "won") return "You won";
  if (outcome === "lost" || players.length === 1) return "Game over";
  if (players.every((player) => player.place === place)) return "A draw";
  return place === 1 ? "You won" : `${ordinal(place)} of ${players.length}`;
}

/**
 * @param {SeatedPlayer} own
 * @param {SeatedPlayer[]} players
 * @param {string} remark Follows the score.
 * @param {Child[]} actions The first is the primary one.
 */
export function resultNotice(own, players, remark, ...actions) {
  const heading = verdict(own, players);
  const box = notice(heading, `You scored ${own.score}. ${remark}`.trim(), ...actions);
  box.classList.toggle("won", heading === "You won");
  box.querySelector(".button")?.classList.add("primary");
  return box;
}

/**
 * The level that a player has earned, if any.
 * @param {Descriptor} game
 * @param {string | undefined} played A mode's name.
 * @param {SeatedPlayer} own
 */
export function nextMode({ modes }, played, { outcome }) {
  const next = outcome === "won" && modes.find(({ name }) => name === played)?.next;
  return modes.find(({ name }) => name === next);
}
