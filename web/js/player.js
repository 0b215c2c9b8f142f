// The player of live and recorded matches: its buttons, shortcuts and messages.
import {
  byId,
  failure,
  fill,
  isTyping,
  make,
  notice,
  sentence,
  setIcon,
  setText,
  toast,
  toggleFullScreen,
} from "./dom.js";
import { clock, statusBadge, titleOf } from "./format.js";
import { Marks } from "./marks.js";
import { Mixer } from "./mixer.js";
import { Playback, usualSeat } from "./playback.js";
import { Screen } from "./screen.js";
import { Scrubber } from "./scrubber.js";
import { Standings, showStats } from "./standings.js";
import { recall, remember } from "./storage.js";

/** @import { Build } from "./build.js" */
/** @import { Match, Moment, SeatedPlayer, Site } from "./types.js" */

export class Player {
  #playback;
  #playhead;
  #game;
  #scrubber;
  #marks;
  #standings;
  #mixer;
  #speeds = byId("speed", HTMLSelectElement);
  #followList = byId("follow", HTMLSelectElement);
  /** @type {SeatedPlayer[]} Everyone who has been seen in a seat. */
  #players = [];
  /** @type {Match | undefined} Once it has ended. */
  #ended;
  #status = "";
  #begun = false;

  /**
   * @param {Build} build
   * @param {Site} site
   * @param {(name: string) => Node} [showName]
   */
  static async open(build, site, showName) {
    const screen = await Screen.open(byId("picture", HTMLCanvasElement), build);
    return new Player(new Playback(build, site, screen), showName);
  }

  /**
   * @param {Playback} playback
   * @param {(name: string) => Node} [showName]
   */
  constructor(playback, showName) {
    const { build, playhead } = playback;
    this.#playback = playback;
    this.#playhead = playhead;
    this.#game = build.game;
    this.#scrubber = new Scrubber(playback);
    this.#marks = new Marks(playback, this.#scrubber);
    this.#standings = new Standings(build.game.controls, showName);
    this.#mixer = new Mixer(build, byId("sound"), false);
    playback.onframe = (moment) => this.#show(moment);
    playback.oncrash = (error) => fill(byId("overlay"), failure("The game crashed", error));
    this.#listen();
    this.#showInputs(recall("inputs") === "true");
  }

  /**
   * Says what the match is, so that it can be shown before all its bytes are here.
   * @param {Playback["expected"]} match
   */
  expect(match) {
    this.#playback.expected = match;
  }

  /**
   * Takes the replay's next bytes, and returns whether more are to come.
   * @param {Uint8Array} bytes
   * @param {{ tick?: number, complete?: boolean }} progress
   */
  feed(bytes, { tick = 0, complete = false } = {}) {
    const growing = this.#playback.feed(bytes, tick, complete);
    if (this.#begun) return growing;
    const { build, damage } = this.#playback;
    const moment = build.match();
    if (moment) {
      this.#begin(moment);
    } else if (!growing) {
      fill(byId("overlay"), failure("This replay cannot be played", damage || build.error()));
    }
    return growing;
  }

  /** @param {Moment} moment */
  #begin({ mode, players }) {
    const query = new URLSearchParams(location.search);
    const [tick, seat] = ["t", "seat"].map((name) => Number.parseInt(query.get(name) ?? "", 10));
    const playhead = this.#playhead;
    const { title, modes, draws } = this.#game;
    this.#begun = true;
    if (tick >= 0) {
      playhead.pauseAt(tick);
    } else if (playhead.growing() || !draws) {
      playhead.goToEnd();
    }
    this.#playback.viewer.follow = seat > 0 ? seat - 1 : usualSeat(players);

    showTitle(title, titleOf(modes, mode));
    const noPicture = `${title} is drawn by a program of its own. Download the replay to watch it.`;
    fill(byId("overlay"), !draws && notice("No picture here", noPicture));
    byId("transport").inert = false;
    this.#playback.frame();
  }

  /** @param {Match} match As the server has it. */
  showResultsOf(match) {
    if (match.status === "live") return;
    this.#ended = match;
    if (this.#begun) this.#playback.frame();
  }

  /**
   * The server has the last word, since a build made by 1.0 knows nothing of leavers or newcomers.
   * @param {Moment} moment
   */
  #standingsAt({ tick, players }) {
    const results = tick === this.#ended?.ticks ? this.#ended.players : [];
    return players.map((player, index) => ({ ...player, ...results[index] }));
  }

  /** @param {Moment} moment */
  #show(moment) {
    const { viewer, playhead } = this.#playback;
    const seeking = playhead.seeking();
    const { tick_rate: tickRate, columns } = this.#game;
    const tick = Math.ceil(playhead.position());
    const stopped = playhead.paused() || playhead.ended();

    this.#scrubber.showPosition(tick, moment.length);
    setText(byId("elapsed"), clock(tick, tickRate));
    setText(byId("length"), clock(moment.length, tickRate));
    if (playhead.ended()) setIcon(byId("toggle"), "again", "Watch again");
    else setIcon(byId("toggle"), stopped ? "play" : "pause", stopped ? "Play" : "Pause");
    this.#speeds.value = String(playhead.speed());
    byId("go-live").hidden = !playhead.growing();
    byId("go-live").ariaPressed = String(playhead.live() && !playhead.paused());
    byId("stage").ariaBusy = String(seeking);

    this.#standings.show(this.#standingsAt(moment), viewer.follow);
    showStats(moment.stats, columns, tickRate);
    this.#showPlayers(moment.players);
    this.#marks.update(moment.length, this.#players);
    this.#showCondition(moment);
    const atOwnPace = !playhead.paused() && !playhead.held() && !seeking && playhead.speed() === 1;
    this.#mixer.update(viewer, atOwnPace, playhead.ended());
  }

  /** @param {Moment} moment */
  #showCondition({ status, fault, length }) {
    const truncated = status === "live" && !this.#playhead.growing();
    const { damage } = this.#playback;
    let warning = damage && `This replay is ${damage}.`;
    if (fault) warning = `${sentence(`this playback ${fault}`)} It may not be what was played.`;
    else if (truncated) warning ||= `This replay is truncated at tick ${length}.`;
    setText(byId("warning"), warning);

    const shown = truncated ? "interrupted" : status;
    if (shown !== this.#status) fill(byId("status"), statusBadge(shown));
    this.#status = shown;
  }

  /** @param {SeatedPlayer[]} players */
  #showPlayers(players) {
    const more = players.length - this.#players.length;
    if (more > 0 || (!more && players.some(({ name }, i) => name !== this.#players[i].name))) {
      this.#players = players;
      const options = players.map(({ name, seat }) => new Option(name, String(seat)));
      fill(this.#followList, new Option("Everyone", "-1"), ...options);
      byId("following").hidden = players.length < 2;
      byId("standings").classList.toggle("followable", players.length > 1);
    }
    const { follow: seat } = this.#playback.viewer;
    const follow = String(this.#players.some((player) => player.seat === seat) ? seat : -1);
    if (this.#followList.value !== follow) this.#followList.value = follow;
  }

  /** @param {number} index In the list of speeds. */
  #setSpeed(index) {
    const option = this.#speeds.options[index];
    if (option) this.#playhead.setSpeed(Number(option.value));
  }

  /** @param {number} seat */
  #follow(seat) {
    if (seat < 0 || this.#players.some((player) => player.seat === seat)) {
      this.#playback.viewer.follow = seat;
    }
  }

  /** @param {boolean} on */
  #showInputs(on) {
    byId("show-inputs").ariaPressed = String(on);
    byId("standings").classList.toggle("with-inputs", on);
  }

  #toggleInputs() {
    const on = byId("show-inputs").ariaPressed !== "true";
    remember("inputs", String(on));
    this.#showInputs(on);
  }

  async #linkToMoment() {
    const { follow } = this.#playback.viewer;
    const seat = follow >= 0 && this.#players.length > 1 ? `&seat=${follow + 1}` : "";
    const tick = Math.ceil(this.#playhead.position());
    const time = clock(tick, this.#game.tick_rate);
    history.replaceState(null, "", `${location.pathname}?t=${tick}${seat}`);
    try {
      await navigator.clipboard.writeText(location.href);
      toast(`Copied a link to ${time}.`);
    } catch {
      toast(`The address bar now holds a link to ${time}.`);
    }
  }

  #listen() {
    const speeds = this.#speeds;
    /** @type {[button: string, keys: string[], action: () => void][]} */
    const commands = [
      ["toggle", [" ", "k"], () => this.#playhead.toggle()],
      ["step-back", [","], () => this.#playhead.step(-1)],
      ["step-on", ["."], () => this.#playhead.step(1)],
      ["go-live", ["end", "l"], () => this.#playhead.goToEnd()],
      ["show-inputs", ["i"], () => this.#toggleInputs()],
      ["link", ["c"], () => this.#linkToMoment()],
      ["full-screen", ["f"], () => toggleFullScreen(byId("player"))],
      ["help", ["?"], () => byId("shortcuts", HTMLDialogElement).showModal()],
      ["", ["m"], () => this.#mixer.toggle()],
      ["", ["home"], () => this.#playhead.seek(0)],
      ["", ["arrowleft"], () => this.#playhead.skip(-1)],
      ["", ["arrowright"], () => this.#playhead.skip(1)],
      ["", ["["], () => this.#marks.jump(-1)],
      ["", ["]"], () => this.#marks.jump(1)],
      ["", ["-"], () => this.#setSpeed(speeds.selectedIndex - 1)],
      ["", ["+", "="], () => this.#setSpeed(speeds.selectedIndex + 1)],
    ];
    for (let digit = 0; digit <= 9; digit++) {
      commands.push(["", [String(digit)], () => this.#follow(digit - 1)]);
    }

    /**
     * @param {EventTarget} target
     * @param {string} type
     * @param {(event: any) => void} action
     */
    const on = (target, type, action) =>
      target.addEventListener(type, (event) => {
        action(event);
        this.#playback.wake();
      });
    for (const [id, , action] of commands) if (id) on(byId(id), "click", action);
    on(byId("picture"), "click", () => this.#playhead.toggle());
    on(speeds, "change", () => this.#setSpeed(speeds.selectedIndex));
    on(this.#followList, "change", () => this.#follow(Number(this.#followList.value)));
    on(byId("standings"), "click", ({ target }) => {
      const seat = Number(target.closest(".followable li")?.dataset.seat);
      this.#follow(seat === this.#playback.viewer.follow ? -1 : seat);
    });
    // After a choice with the mouse, the keys go back to being shortcuts.
    for (const list of [speeds, this.#followList]) {
      on(list, "pointerdown", () =>
        list.addEventListener("change", () => list.blur(), { once: true }),
      );
    }
    on(window, "keydown", (event) => {
      const key = event.key.toLowerCase();
      const pressesButton = key === " " && event.target.matches("button, summary, [type=file]");
      const command = commands.find(([, keys]) => keys.includes(key));
      if (!command || pressesButton || isTyping(event)) return;
      event.preventDefault();
      command[2]();
    });
  }
}

/**
 * @param {string} game
 * @param {string} mode
 */
export function showTitle(game, mode) {
  fill(byId("title"), game, " ", make("span", { class: "quiet" }, mode));
}
