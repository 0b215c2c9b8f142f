// Playing a game offline, with every move saved.

import { Build } from "./build.js";
import { Controls } from "./controls.js";
import {
  button,
  byId,
  download,
  failure,
  fill,
  isTyping,
  notice,
  reloadButton,
  sentence,
  setIcon,
  setText,
  toggleFullScreen,
} from "./dom.js";
import { clock } from "./format.js";
import { Mixer } from "./mixer.js";
import { Save } from "./save.js";
import { Screen } from "./screen.js";
import { SetupForm } from "./setup-form.js";
import { setTitle } from "./site.js";
import { Standings, showStats } from "./standings.js";

/** @import { Moment, Viewer } from "./types.js" */

/** @type {Viewer} */
const VIEWER = { role: "player", follow: 0 };
/** After a longer stall the game waits, so that nobody loses to a hiccup. */
const LONGEST_FRAME_MS = 100;

export class Play {
  #module;
  #build;
  #screen;
  #controls;
  #mixer;
  #setup;
  #save;
  #standings = new Standings();
  #running = false;
  #request = 0;
  #lastFrameAt = 0;
  /** How far the clock is from the last tick to the next. */
  #blend = 1;

  /** @param {WebAssembly.Module} module */
  static async open(module) {
    const build = await Build.open(module);
    const { title, draws } = build.game;
    if (!draws) throw new Error(`${title} is drawn by a program of its own, and not by browsers`);
    return new Play(module, build, await Screen.open(byId("picture", HTMLCanvasElement), build));
  }

  /**
   * @param {WebAssembly.Module} module
   * @param {Build} build
   * @param {Screen} screen
   */
  constructor(module, build, screen) {
    const { name, title, summary } = build.game;
    this.#module = module;
    this.#build = build;
    this.#screen = screen;
    this.#controls = new Controls(build, byId("picture", HTMLCanvasElement));
    this.#mixer = new Mixer(build, byId("sound"), true);
    this.#setup = new SetupForm(build.game);
    this.#save = new Save(name);
    screen.onstale = () => this.#running || this.#show();

    setTitle(title);
    setText(byId("title"), title);
    setText(byId("summary"), summary ?? "");
    byId("transport").inert = byId("panel").inert = false;
    this.#listen();
    this.#restore();
  }

  /** The game's descriptor, whether its build can play online, and what the form has chosen. */
  get choices() {
    const { game, playsOnline } = this.#build;
    return { game, playsOnline, setup: this.#setup.read() };
  }

  /** The match so far as a whole replay file. The match itself goes on. */
  async replay() {
    const copy = await Build.open(this.#module);
    copy.resume(this.#build.log(), this.#moment().tick);
    copy.abandon();
    return copy.log().slice();
  }

  #moment() {
    return /** @type {Moment} */ (this.#build.match());
  }

  #restore() {
    const saved = this.#save.read();
    if (!saved) return this.#startNew();
    try {
      this.#build.resume(saved.replay, saved.tick);
      this.#stop();
    } catch (error) {
      this.#startNew();
      const text = `${sentence(error)} Starting a new game replaces it.`;
      const keep = button("Download it", () => this.#download(saved.replay));
      const start = button("Start afresh", () => this.#run());
      fill(byId("overlay"), notice("The saved game cannot go on", text, keep, start));
    }
  }

  /** The saved match stays until the new one begins to move. */
  #startNew() {
    this.#build.start(this.#setup.read());
    this.#save.startOver();
    this.#stop();
  }

  #run() {
    if (this.#running) return;
    if (this.#save.changedElsewhere) this.#restore();
    if (this.#moment().status !== "live") {
      if (!byId("setup", HTMLFormElement).reportValidity()) return;
      this.#startNew();
    }
    this.#setRunning(true);
    fill(byId("overlay"));
    byId("picture").focus({ preventScroll: true });
    this.#lastFrameAt = performance.now();
    this.#frame();
  }

  #pause() {
    if (!this.#running) return;
    this.#store();
    this.#stop();
  }

  #stop() {
    this.#setRunning(false);
    this.#blend = 1;
    this.#show();
    const { tick, status, players } = this.#moment();
    const [{ score, place }] = players;
    const standing = players.length > 1 ? `, in place ${place} of ${players.length}` : "";
    let [heading, text, action] = ["Paused", "Your game is saved in this browser.", "Continue"];
    if (status !== "live") {
      [heading, text, action] = ["Game over", `You scored ${score}${standing}.`, "Play again"];
    } else if (tick === 0) {
      [heading, text, action] = ["Ready?", "Every move is saved in this browser.", "Start"];
    }
    const go = button(action, () => this.#run());
    go.classList.add("primary");
    fill(byId("overlay"), notice(heading, text, go));
  }

  /** @param {boolean} running */
  #setRunning(running) {
    this.#running = running;
    cancelAnimationFrame(this.#request);
    this.#controls.setActive(running);
    setIcon(byId("toggle"), running ? "pause" : "play", running ? "Pause" : "Play");
  }

  #frame() {
    const now = performance.now();
    const elapsed = Math.min(now - this.#lastFrameAt, LONGEST_FRAME_MS);
    this.#lastFrameAt = now;
    this.#blend += (elapsed / 1000) * this.#build.game.tick_rate;
    try {
      this.#controls.readPads();
      let goesOn = true;
      for (; goesOn && this.#blend >= 1; this.#blend--) goesOn = this.#build.step();
      if (this.#save.lacksSomeOf(this.#build.log())) this.#store();
      if (!goesOn) return this.#stop();
      this.#show();
      this.#request = requestAnimationFrame(() => this.#frame());
    } catch (error) {
      this.#setRunning(false);
      fill(byId("overlay"), failure("The game crashed", error, reloadButton()));
    }
  }

  #store() {
    const { tick } = this.#moment();
    const stored = this.#save.write(this.#build.log(), tick);
    const warning = "This browser is not saving your game. Download the replay to keep it.";
    setText(byId("warning"), stored ? "" : warning);
  }

  #show() {
    const { columns, tick_rate: tickRate } = this.#build.game;
    const moment = this.#moment();
    this.#screen.draw(VIEWER, this.#blend);
    this.#screen.label(moment);
    const ended = moment.status !== "live";
    this.#mixer.update(VIEWER, this.#running || ended, ended);
    this.#standings.show(moment.players);
    showStats(moment.stats, columns, tickRate);
    setText(byId("elapsed"), clock(moment.tick, tickRate));
    byId("keep", HTMLFieldSetElement).disabled = moment.tick === 0;
  }

  /** @param {Uint8Array} replay */
  #download(replay) {
    download(replay, `${this.#build.game.name}-${new Date().toISOString().slice(0, 10)}.rpl`);
  }

  #listen() {
    const toggle = () => (this.#running ? this.#pause() : this.#run());
    const form = byId("setup", HTMLFormElement);
    byId("toggle").addEventListener("click", toggle);
    byId("full-screen").addEventListener("click", () => toggleFullScreen(byId("player")));
    byId("download").addEventListener("click", async () => this.#download(await this.replay()));
    byId("panel").addEventListener("focusin", () => this.#pause());
    addEventListener("focus", () => this.#save.changedElsewhere && this.#restore());
    addEventListener("blur", () => this.#pause());
    addEventListener("pagehide", () => this.#pause());
    document.addEventListener("visibilitychange", () => this.#pause());

    form.addEventListener("change", () => {
      if (this.#moment().tick === 0 && form.checkValidity()) this.#startNew();
    });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#startNew();
      this.#run();
    });
    // In the capture phase, so that the key that starts the game also counts in it.
    addEventListener(
      "keydown",
      (event) => {
        const { code, target, repeat } = event;
        const onControl = target instanceof Element && target.matches("a, button, input");
        if (onControl && (code === "Space" || code === "Enter")) return;
        if (isTyping(event, this.#controls)) return;
        const gameKey = this.#controls.uses(code);
        // A key that is still down when the game ends must not scroll the page.
        if (gameKey) event.preventDefault();
        if (repeat) return;
        if (code === "Escape") this.#pause();
        else if (code === "Enter" || (gameKey && this.#moment().status === "live")) this.#run();
      },
      true,
    );
  }
}
