// /play/GAME, and /play, which lists the games.
import { getBuild, getGames, newestVersions, upload } from "./api.js";
import { byId, failure, fill, make, notice, sentence, setText } from "./dom.js";
import { Play } from "./play.js";

/** @import { Game } from "./types.js" */

/** @param {Game[]} games */
function showGames(games) {
  const links = games.map(({ name, title, summary, modes }) =>
    make(
      "a",
      { href: `/play/${name}`, class: "game-link" },
      make("h2", {}, title),
      make("p", {}, summary),
      make("p", { class: "quiet" }, modes.map((mode) => mode.title).join(" · ")),
    ),
  );
  const lead = "Play here, alone or against bots. A reload resumes, and you can share the replay.";
  fill(
    byId("main"),
    make("h1", {}, "Play"),
    make("p", { class: "lead" }, lead),
    make("div", { class: "cards" }, ...links),
    !games.length && notice("No games", "This server has no game that runs in a browser."),
  );
}

/** @param {Play} play */
function offerSharing(play) {
  const share = byId("share", HTMLButtonElement);
  share.hidden = false;
  share.addEventListener("click", async () => {
    share.disabled = true;
    try {
      const { id } = await upload(new Blob([await play.replay()]));
      const href = `${location.origin}/matches/${id}`;
      fill(byId("shared"), "Anyone with this link can watch: ", make("a", { href }, href));
    } catch (error) {
      setText(byId("shared"), `It was not shared. ${sentence(error)}`);
    }
    share.disabled = false;
  });
}

try {
  const name = location.pathname.split("/")[2]?.toLowerCase();
  const games = newestVersions((await getGames()).games).filter(
    (game) => game.installed && game.build,
  );
  const build = games.find((game) => game.name === name)?.build;
  if (build) {
    offerSharing(await Play.open(await getBuild(build)));
  } else {
    showGames(games);
    const missing = notice("No such game", "This server has no game of that name for browsers.");
    if (name) document.querySelector(".lead")?.replaceWith(missing);
  }
} catch (error) {
  const problem = failure("The game could not be loaded", error, () => location.reload());
  fill(byId("main"), make("h1", {}, "Play"), problem);
}
