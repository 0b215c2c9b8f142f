// /play: the games that can be played here.
import { getPlayableGames } from "./api.js";
import { byId, fill, loadFailure, notice } from "./dom.js";
import { gameCard } from "./game-card.js";

const cards = byId("cards");
try {
  const games = await getPlayableGames();
  if (games.length === 1) location.replace(`play/${games[0].name}`);
  const links = games.map(gameCard);
  const none = notice("No games", "This server has no game that runs in a browser.");
  fill(cards, ...links, !links.length && none);
} catch (error) {
  fill(cards, loadFailure("The games", error));
}
cards.ariaBusy = "false";
