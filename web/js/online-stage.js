// The picture, sound, controls and standings of a match that is played online.
import { Controls } from "./controls.js";
import { byId, setText, toggleFullScreen } from "./dom.js";
import { clock } from "./format.js";
import { Mixer } from "./mixer.js";
import { Standings, showFacts, showStats } from "./standings.js";

/** @import { Build } from "./build.js" */
/** @import { Client } from "./client.js" */
/** @import { Screen } from "./screen.js" */
/** @import { ClientStatus, Moment, Viewer } from "./types.js" */

/** Figures that changed on every frame could not be read. */
const FIGURES_MS = 500;
/** Changing the text beside the picture costs a layout, which most frames can do without. */
const STANDINGS_MS = 200;

export class OnlineStage {
  #game;
  #client;
  #screen;
  #mixer;
  #standings = new Standings();
  #playing = false;
  #standingsShownAt = -STANDINGS_MS;
  #figuresShownAt = -FIGURES_MS;

  /**
   * @param {Build} build
   * @param {Client} client
   * @param {Screen} screen
   */
  constructor(build, client, screen) {
    this.#game = build.game;
    this.#client = client;
    this.#screen = screen;
    this.#mixer = new Mixer(build, byId("sound"), true);
    this.controls = new Controls(build, byId("picture", HTMLCanvasElement));
    byId("toggle").hidden = true;
    byId("transport").inert = false;
    byId("full-screen").addEventListener("click", () => toggleFullScreen(byId("player")));
  }

  /** @param {boolean} playing Whether the game has the keys. */
  setPlaying(playing) {
    if (playing === this.#playing) return;
    this.#playing = playing;
    this.controls.setActive(playing);
  }

  /**
   * Shows one frame, and returns the match as it stands.
   * @param {ClientStatus} status With a match.
   */
  show({ seat, phase }) {
    const { columns, tick_rate: tickRate } = this.#game;
    /** @type {Viewer} */
    const viewer = { role: "player", follow: seat };
    const moment = /** @type {Moment} */ (this.#client.moment());
    this.#screen.draw(viewer, this.#client.show());
    this.#screen.label(moment);
    this.#mixer.update(viewer, !document.hidden, phase === "finished");
    const now = performance.now();
    if (now - this.#standingsShownAt < STANDINGS_MS && phase !== "finished") return moment;
    this.#standingsShownAt = now;
    this.#standings.show(moment.players, seat);
    showStats(moment.stats, columns, tickRate);
    setText(byId("elapsed"), clock(moment.tick, tickRate));
    return moment;
  }

  /** @param {ClientStatus} status */
  showNetwork({ match, network, phase }) {
    const now = performance.now();
    const stage = byId("stage").dataset;
    if (match && stage.match !== match) stage.match = match;
    if (stage.transport !== this.#client.transport) stage.transport = this.#client.transport;
    if (now - this.#figuresShownAt < FIGURES_MS && phase !== "finished") return;
    this.#figuresShownAt = now;
    setText(byId("ping"), `${network.round_trip_ms} ms`);
    showFacts(byId("network"), [
      ["Link", this.#client.transport === "webrtc" ? "WebRTC" : "WebSocket"],
      ["Loss", `${(100 * network.loss).toFixed(1)}%`],
      ["Last rollback", `${network.rollback_ticks} ticks`],
      ["Late presses", `${network.presses_late} of ${network.presses_sent}`],
      ["Desyncs repaired", String(network.desyncs)],
      ["Reconnections", String(network.reconnects)],
    ]);
  }
}
