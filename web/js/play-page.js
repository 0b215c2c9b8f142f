// /play/GAME
import { getBuild, getPlayableGames, upload } from "./api.js";
import { byId, fill, linkButton, loadFailure, make, notice, sentence, setText } from "./dom.js";
import { Play } from "./play.js";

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

/** @param {Node} problem */
const showInstead = (problem) =>
  fill(byId("main"), make("h1", { class: "unseen" }, "Play"), problem);

try {
  const name = location.pathname.split("/")[2].toLowerCase();
  const build = (await getPlayableGames()).find((game) => game.name === name)?.build;
  if (build) {
    offerSharing(await Play.open(await getBuild(build)));
  } else {
    const text = "This server has no game of that name for browsers.";
    showInstead(notice("No such game", text, linkButton("See the games", "/play")));
  }
} catch (error) {
  showInstead(loadFailure("The game", error));
}
