// Lets only one of a browser's tabs play in a room.

/** How long another tab has to say that it is playing. */
const ANSWER_MS = 60;

export class TabClaim {
  /** Called when the room turns out to be another tab's, or is taken by one. */
  onlost = () => {};

  #channel = new BroadcastChannel("reprise:rooms");
  #code = "";
  #held = false;

  constructor() {
    this.#channel.onmessage = ({ data: { says, code } }) => {
      if (code !== this.#code) return;
      if (says === "ask") return this.#held && this.#say("mine");
      this.#code = "";
      this.onlost();
    };
  }

  /**
   * Asks whether another tab has the room, and gives it a moment to answer.
   * @param {string} code
   */
  ask(code) {
    this.#code = code;
    this.#say("ask");
    return new Promise((resolve) => setTimeout(resolve, ANSWER_MS));
  }

  /** @param {string} code */
  hold(code) {
    this.#code = code;
    this.#held = true;
  }

  /**
   * Has the tab that holds the room let go.
   * @param {string} code
   */
  take(code) {
    this.#channel.postMessage({ says: "mine", code });
  }

  /** @param {"ask" | "mine"} says */
  #say(says) {
    this.#channel.postMessage({ says, code: this.#code });
  }
}
