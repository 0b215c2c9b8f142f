// A picture that stands for a game: a moment from a match that its bots play here and now.
import { getBuild } from "./api.js";
import { Build } from "./build.js";
import { Screen } from "./screen.js";

const SEED = 1n;
const SEATS = 3;
const SECONDS = 12;
/** The page stays responsive while they play. */
const SLICE_MS = 8;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {string} hash Of the game's build.
 */
export async function drawPoster(canvas, hash) {
  const build = await Build.open(await getBuild(hash));
  const { game } = build;
  const mode = game.modes.find(({ max_seats: most }) => most > 1) ?? game.modes[0];
  const seats = Math.max(mode.min_seats, game.has_bot ? Math.min(SEATS, mode.max_seats) : 0);
  build.start({
    mode: game.modes.indexOf(mode),
    seats,
    seed: SEED,
    name: "You",
    matchOptions: game.match_options.map(({ preset }) => preset),
    seatOptions: game.seat_options.map(({ preset }) => preset),
  });
  // The first seat is a person's, and so stands idle.
  const follow = game.has_bot ? seats - 1 : 0;
  let ticks = follow ? SECONDS * game.tick_rate : 0;
  while (ticks > 0) {
    const end = performance.now() + SLICE_MS;
    while (ticks > 0 && performance.now() < end) ticks = build.step() ? ticks - 1 : 0;
    await new Promise((resolve) => setTimeout(resolve));
  }
  const screen = await Screen.open(canvas, build);
  screen.onstale = () => screen.draw({ role: "replay", follow }, 1);
  screen.onstale();
  canvas.classList.add("drawn");
}
