// /play: the games that can be played here.
import { getPlayableGames } from "./api.js";
import { byId, fill, loadFailure, make, notice } from "./dom.js";

const cards = byId("cards");
try {
  const games = await getPlayableGames();
  if (games.length === 1) location.replace(`play/${games[0].name}`);
  const links = games.map(({ name, title, summary, modes }) =>
    make(
      "a",
      { href: `play/${name}`, class: "game-link" },
      make("h2", {}, title),
      make("p", {}, summary),
      make("p", { class: "quiet" }, modes.map((mode) => mode.title).join(" · ")),
    ),
  );
  const none = notice("No games", "This server has no game that runs in a browser.");
  fill(cards, ...links, !links.length && none);
} catch (error) {
  fill(cards, loadFailure("The games", error));
}
cards.ariaBusy = "false";
