// A room's seats, its link, and what its players can choose.

import { button, byId, fill, make, setText, toast } from "./dom.js";
import { words } from "./format.js";
import { seatRating } from "./rating.js";
import { RoomSettings } from "./room-settings.js";
import { showSeries } from "./series.js";
import { sitePath, siteUrl } from "./site.js";

/** @import { Client } from "./client.js" */
/** @import { ClientStatus, Descriptor, RoomView, Seat } from "./types.js" */

/** @param {string} id Of the field that holds it. */
function copyLink(id) {
  const field = byId(id, HTMLInputElement);
  field.select();
  // navigator.clipboard is missing on plain HTTP, which is how a LAN plays.
  toast(document.execCommand("copy") ? "Link copied" : "Copy the selected link");
}

/**
 * @param {number} free Seats.
 * @param {boolean} reserved
 */
function inviteText(free, reserved) {
  if (/^(localhost|127\.|\[::1])/.test(location.hostname)) {
    return "This link works only on this computer. For others, open the server by its network address.";
  }
  if (reserved) return "The seats are reserved. Anyone else who opens this link can watch.";
  if (!free) return "The seats are taken. Others can watch, and sit down when there are more.";
  return "They need only this link: no account, and nothing to install.";
}

/** @param {RoomView} room */
function showCasterLink({ code, caster }) {
  const field = byId("caster-link", HTMLInputElement);
  const link = caster && siteUrl(`watch?room=${code}&caster=${caster}`);
  byId("casting").hidden = !caster;
  if (field.value !== link) field.value = link;
}

export class Lobby {
  #game;
  #client;
  #settings;
  /** @type {((seat: Seat, room: RoomView, playing: boolean) => void)[]} */
  #rows = [];
  #shown = "";
  #ready = false;
  #seatless = false;

  /**
   * @param {Descriptor} game
   * @param {Client} client
   */
  constructor(game, client) {
    this.#game = game;
    this.#client = client;
    this.#settings = new RoomSettings(game, client);
    byId("copy").addEventListener("click", () => copyLink("room-link"));
    byId("copy-caster").addEventListener("click", () => copyLink("caster-link"));
    byId("replace-caster").addEventListener("click", () => {
      client.ask("replace_caster");
      toast("The old caster link has stopped working.");
    });
    byId("ready").addEventListener("click", () => client.ask("set_ready", !this.#ready));
    byId("add-bot").addEventListener("click", () => client.ask("add_bots", 1));
    byId("start").addEventListener("click", () => client.ask("start_early"));
    byId("sit").addEventListener("click", () => client.ask("set_seated", this.#seatless));
  }

  get seatOptions() {
    return this.#settings.seatOptions;
  }

  /** @param {string} name */
  chooseMode(name) {
    this.#settings.chooseMode(name);
  }

  /**
   * @param {ClientStatus} status
   * @param {boolean} inMatch Whether a match, or its result, is on the stage.
   */
  show({ phase, room, match, countdown, chat_total: lines }, inMatch) {
    const shown = JSON.stringify([phase, room, countdown, lines]);
    if (!room || shown === this.#shown) return;
    this.#shown = shown;
    const playing = room.seatless ? Boolean(room.match) : inMatch && phase !== "finished";
    const { reserved } = room.seats[0];
    this.#seatless = room.seatless;
    const taken = room.seats.filter(({ name }) => name);
    const free = room.seats.length - taken.length;
    const fewest = this.#game.modes.find(({ name }) => name === room.mode)?.min_seats ?? 1;
    this.#ready = taken.some(({ yours, ready }) => yours && ready);

    let heading = `${this.#game.title}: ${free ? "waiting for players" : "ready?"}`;
    if (room.offers_bots) heading = "Nobody has come yet. Add a bot?";
    if (room.series_over) heading = "The series is over";
    else if (inMatch || playing) heading = "In this room";
    else if (phase !== "in_room") heading = "Reconnecting…";
    else if (countdown) heading = `Starting in ${countdown}`;
    setText(byId("lobby-heading"), heading);
    setText(byId("ready"), this.#ready ? "Not ready" : "Ready");
    byId("ready").classList.toggle("primary", !this.#ready);
    byId("lobby-actions").hidden = inMatch || playing || room.series_over;
    byId("ready").hidden = room.seatless;
    byId("sit").hidden = !room.you_lead || room.planned || (room.seatless && !free);
    setText(byId("sit"), room.seatless ? "Take a seat" : "Lead without a seat");
    byId("last-match").hidden = !match;
    byId("last-match", HTMLAnchorElement).href = sitePath(`matches/${match}`);
    byId("add-bot").hidden = !(room.you_lead && this.#game.has_bot && free && !reserved);
    byId("start").hidden = !(room.you_lead && taken.length >= fewest && !countdown);
    this.#showSeats(room, playing);
    this.#showLink(room.code);
    setText(byId("invite-heading"), room.planned ? "This room's link" : "Invite friends");
    setText(byId("invite-text"), inviteText(free, reserved));
    showSeries(room);
    showCasterLink(room);
    this.#settings.show(room, playing, lines);
  }

  /** @param {string} code */
  #showLink(code) {
    const field = byId("room-link", HTMLInputElement);
    const link = siteUrl(`rooms/${code}`);
    if (field.value === link) return;
    field.value = link;
    byId("qr", HTMLImageElement).src = `${link}.svg`;
  }

  /**
   * Rows are changed in place, so that a button keeps the focus while pings come in.
   * @param {RoomView} room
   * @param {boolean} playing
   */
  #showSeats(room, playing) {
    if (this.#rows.length !== room.seats.length) {
      fill(byId("seats"));
      this.#rows = room.seats.map((_, index) => this.#addRow(index));
    }
    for (const [index, seat] of room.seats.entries()) this.#rows[index](seat, room, playing);
  }

  /**
   * Returns what shows a seat in the row.
   * @param {number} index
   * @returns {(seat: Seat, room: RoomView, playing: boolean) => void}
   */
  #addRow(index) {
    let shown = { name: "", muted: false };
    const [name, tags, ready] = [make("bdi"), make("small"), make("span", { class: "is-ready" })];
    const mute = button("Mute", () => this.#client.ask("mute", shown.name, !shown.muted));
    const kick = button("Remove", () => this.#client.ask("kick", index));
    const who = make("span", { class: "who" }, name, tags);
    byId("seats").append(make("li", {}, who, ready, mute, kick));
    return (seat, room, playing) => {
      shown = seat;
      const other = Boolean(seat.name) && !seat.yours;
      setText(
        name,
        seat.name || seat.reserved_for || (seat.reserved ? "Reserved seat" : "Free seat"),
      );
      name.classList.toggle("quiet", !seat.name);
      setText(
        tags,
        seat.name ? this.#tagsOf(seat, room.mode) : seat.reserved_for && "reserved · not here",
      );
      setText(ready, seat.ready && !playing ? "✓ Ready" : "");
      setText(mute, seat.muted ? "Unmute" : "Mute");
      mute.hidden = !other || seat.server_bot;
      kick.hidden = !other || !room.you_lead || (playing && !room.drop_in);
    };
  }

  /**
   * @param {Seat} seat
   * @param {string} mode
   */
  #tagsOf(seat, mode) {
    const { yours, leads, bot, away, ping_ms: ping, options } = seat;
    const chosen = this.#game.seat_options.map(({ title, choices, preset, modes }, index) => {
      const value = options[index];
      return (
        value !== preset && modes.includes(mode) && words(choices[value] ?? `${title} ${value}`)
      );
    });
    const tags = [yours && "you", leads && "leader", bot && "bot", away && "away", ...chosen];
    return [seatRating(seat), ...tags, ping > 0 && `${ping} ms`].filter(Boolean).join(" · ");
  }
}
