// A game as the front page and /play offer it.
import { linkButton, make } from "./dom.js";
import { roomPath } from "./room-links.js";

/** @import { Game } from "./types.js" */

/** A picture needs the game's build, so it waits until the card is in view and the page at rest. */
const PICTURE_DELAY_MS = 300;

/** @param {Game} game */
export function gameCard({ name, title, summary, build }) {
  const canvas = make("canvas");
  const sight = new IntersectionObserver((entries) => {
    if (!build || !entries.some(({ isIntersecting }) => isIntersecting)) return;
    sight.disconnect();
    // A card without its picture still leads to the game.
    const draw = () => import("./poster.js").then(({ drawPoster }) => drawPoster(canvas, build));
    setTimeout(() => draw().catch(() => {}), PICTURE_DELAY_MS);
  });
  sight.observe(canvas);
  return make(
    "div",
    { class: "game-link" },
    make("div", { class: "stage" }, canvas),
    make("h2", {}, make("a", { href: `play/${name}` }, title)),
    make("p", { class: "quiet" }, summary),
    make(
      "p",
      { class: "actions" },
      linkButton("Play with friends", roomPath("new", name)),
      linkButton("Quick match", roomPath("quick", name)),
    ),
  );
}
