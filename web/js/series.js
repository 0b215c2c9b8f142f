// What a room's page says of its event, its series and its organiser.
import { byId, make } from "./dom.js";
import { eventLink } from "./format.js";
import { update } from "./update.js";

/** @import { RoomView, Seat } from "./types.js" */

/** @param {Seat} seat */
const nameOf = ({ name, reserved_for: absent }) => name || absent;

/**
 * Such as "Best of 3: Ada 1, Ben 0.", or "" if the room has no series.
 * @param {RoomView} room
 */
export function seriesText({ seats, best_of: bestOf, series_played: played, series_over: over }) {
  if (!bestOf) return "";
  if (!played) return `Best of ${bestOf}.`;
  const players = seats.filter(nameOf);
  const most = Math.max(...players.map(({ wins }) => wins));
  const leaders = players.filter(({ wins }) => wins === most);
  // Isolated, so that a right-to-left name does not take its neighbour's score.
  const shown = (/** @type {Seat} */ seat) => `\u2068${nameOf(seat)}\u2069`;
  const score = players.map((seat) => `${shown(seat)} ${seat.wins}`).join(", ");
  if (!over) return `Best of ${bestOf}: ${score}.`;
  if (leaders.length === 1 && most) return `${shown(leaders[0])} won the series: ${score}.`;
  return `The series is over: ${score}.`;
}

/** @param {RoomView} room */
export function showSeries(room) {
  const { event, organiser, seatless } = room;
  const series = seriesText(room);
  const link = event && eventLink(event);
  if (link) link.target = "_blank"; // Or the player would give up their seat.
  const leader = seatless
    ? ["You lead without a seat."]
    : ["Led by ", make("bdi", {}, organiser), "."];
  const parts = [
    link,
    series && make("strong", {}, series),
    organiser && make("span", {}, ...leader),
  ];
  update(byId("series"), ...parts);
}
