// Linking this browser and another device to one player, by a short-lived code.
import { byId, fill, make, sentence, setText } from "./dom.js";
import { ticket } from "./ticket.js";

/** @import { Client } from "./client.js" */
/** @import { Entry } from "./entry.js" */
/** @import { ClientStatus } from "./types.js" */

/** As in rp_account_action. */
const [MAKE_LINK_CODE, USE_LINK_CODE] = [0, 1];

export class Devices {
  #entry;
  /** @type {number | undefined} The action whose answer is awaited. */
  #asked;

  /**
   * @param {Client} client
   * @param {Entry} entry
   */
  constructor(client, entry) {
    this.#entry = entry;
    /** @type {(action: number, argument: string) => void} */
    const ask = (action, argument) => {
      this.#asked = action;
      client.ask("ask_account", action, entry.name, argument);
    };
    byId("devices").hidden = Boolean(ticket);
    byId("make-link-code").addEventListener("click", () => ask(MAKE_LINK_CODE, ""));
    byId("link-form").addEventListener("submit", (event) => {
      event.preventDefault();
      ask(USE_LINK_CODE, byId("link-code", HTMLInputElement).value);
    });
  }

  /**
   * Returns whether the browser has just become another player.
   * @param {ClientStatus} status
   */
  show({ account, room }) {
    const getCode = byId("make-link-code");
    if (getCode.hidden === Boolean(room)) getCode.hidden = !room;
    const asked = this.#asked;
    if (!account || asked === undefined) return false;
    this.#asked = undefined;
    const answer = byId("link-answer");
    if (!account.granted) {
      setText(answer, sentence(account.text));
    } else if (asked === MAKE_LINK_CODE) {
      fill(answer, "Enter this on your other device soon: ", make("strong", {}, account.text));
    } else {
      fill(answer, "This browser now plays as ", make("bdi", {}, account.text), ".");
      this.#entry.setName(account.text);
    }
    return account.granted && asked === USE_LINK_CODE;
  }
}
