// How a rating is written.

/** @import { Game, Seat } from "./types.js" */

export const PROVISIONAL = "Provisional: it rests on only a few matches";

/**
 * @param {number} value
 * @param {boolean} provisional
 */
export const ratingText = (value, provisional) => `${value}${provisional ? "?" : ""}`;

/**
 * Whether people play against each other in a mode.
 * @param {Game["modes"][number]} mode
 */
export const isRated = (mode) => !mode.ranked_by && mode.max_seats > 1;

/**
 * With what the room's last match did to it, as "1138? (+138)". Empty for a seat that has none.
 * @param {Seat} seat
 */
export function seatRating({ rating }) {
  if (!rating) return "";
  const { value, provisional, change } = rating;
  const gain = change === undefined ? "" : ` (${change < 0 ? "−" : "+"}${Math.abs(change)})`;
  return ratingText(value, provisional) + gain;
}

/**
 * What a result says of the player's rating. Empty if the match has not counted.
 * @param {Seat[]} seats
 */
export function ratingRemark(seats) {
  const own = seats.find(({ yours, rating }) => yours && rating?.change !== undefined);
  return own ? `Your rating is now ${seatRating(own)}.` : "";
}
