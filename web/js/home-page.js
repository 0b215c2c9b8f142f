// /: the games and the open rooms, above the table of matches.
import { getPlayableGames, keepFresh } from "./api.js";
import { byId, fill, linkButton, make } from "./dom.js";
import { titleOf } from "./format.js";
import { gameCard } from "./game-card.js";
import { getRooms } from "./room-api.js";

/** @import { Game, ListedRoom } from "./types.js" */

const MOST_ROOMS = 8;

/**
 * @param {ListedRoom} room
 * @param {Game} game
 */
function roomRow({ code, mode, leader, players, seats }, { title, modes }) {
  return make(
    "li",
    {},
    make("span", {}, title, " ", make("span", { class: "quiet" }, titleOf(modes, mode))),
    make("bdi", { class: "players" }, leader),
    make("span", { class: "quiet" }, `${players} of ${seats}`),
    linkButton("Join", `rooms/${code}`),
  );
}

let shown = "";

/** @param {Game[]} games */
async function showRooms(games) {
  const open = (await getRooms()).filter((room) => room.code && room.has_room);
  if (JSON.stringify(open) === shown) return true;
  shown = JSON.stringify(open);
  const rows = open.flatMap((room) =>
    games.filter(({ name }) => name === room.game).map((game) => roomRow(room, game)),
  );
  fill(byId("rooms"), ...rows.slice(0, MOST_ROOMS));
  byId("no-rooms").hidden = rows.length > 0;
  return true;
}

// The table reports a server that does not answer.
const games = await getPlayableGames().catch(() => []);
fill(byId("games"), ...games.map(gameCard));
await showRooms(games).catch(() => {});
keepFresh(() => showRooms(games));
