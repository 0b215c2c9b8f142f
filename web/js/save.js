// A match in progress, kept in local storage. Its replay only grows, so it is stored in pieces, and
// a move rewrites only the last of them.
import { onChangeElsewhere, recall, remember } from "./storage.js";

const PIECE_SIZE = 3072;

/**
 * A piece that is not Base64 stays as it is, for the game to refuse and the player to download.
 * @param {string} piece
 */
function decode(piece) {
  try {
    return atob(piece);
  } catch {
    return piece;
  }
}

export class Save {
  #prefix;
  /** How many of the replay's bytes are stored. */
  #size = 0;
  /** Whether another tab has saved this game since it was read. */
  changedElsewhere = false;

  /** @param {string} game */
  constructor(game) {
    this.#prefix = `save:${game}:`;
    onChangeElsewhere(this.#prefix, () => {
      this.changedElsewhere = true;
    });
  }

  read() {
    let text = "";
    for (let piece = 0; recall(this.#prefix + piece); piece++) {
      text += decode(recall(this.#prefix + piece) ?? "");
    }
    this.#size = text.length;
    this.changedElsewhere = false;
    const replay = Uint8Array.from(text, (character) => character.charCodeAt(0));
    return text ? { replay, tick: Number(recall(`${this.#prefix}tick`)) } : undefined;
  }

  /** Makes the next write replace what is stored. */
  startOver() {
    this.#size = 0;
    this.changedElsewhere = false;
  }

  /**
   * Returns whether all of it is stored.
   * @param {Uint8Array} replay
   * @param {number} tick
   */
  write(replay, tick) {
    for (let piece = 0; !this.#size && recall(this.#prefix + piece); piece++) {
      remember(this.#prefix + piece, null);
    }
    while (this.#size < replay.length) {
      const piece = Math.floor(this.#size / PIECE_SIZE);
      const bytes = replay.subarray(piece * PIECE_SIZE, (piece + 1) * PIECE_SIZE);
      if (!remember(this.#prefix + piece, btoa(String.fromCharCode(...bytes)))) return false;
      this.#size = piece * PIECE_SIZE + bytes.length;
    }
    return remember(`${this.#prefix}tick`, String(tick));
  }

  /** @param {Uint8Array} replay */
  lacksSomeOf(replay) {
    return this.#size < replay.length;
  }
}
