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

/** @param {number | undefined} change */
const changeText = (change) =>
  change === undefined ? "" : ` (${change < 0 ? "−" : "+"}${Math.abs(change)})`;

/**
 * With what the room's last match did to it, as "1138? (+138)". Empty for a seat that has none.
 * @param {Seat} seat
 */
export function seatRating({ rating }) {
  return rating ? ratingText(rating.value, rating.provisional) + changeText(rating.change) : "";
}

/**
 * What a result says of the player's rating. Empty if the match has not counted.
 * @param {Seat[]} seats
 */
export function ratingRemark(seats) {
  const { rating } = seats.find(({ yours }) => yours) ?? {};
  if (rating?.change === undefined) return "";
  const kind = rating.provisional ? "provisional rating" : "rating";
  return `Your ${kind} is now ${rating.value}${changeText(rating.change)}.`;
}
