// Carries a link's datagrams by WebRTC when it can, where a lost one holds up no later one.
//
// UDP may be blocked at any moment, and in one direction only. So the WebSocket still carries a
// copy five times a second, and all of them while the channel is silent. The protocol ignores a
// datagram that comes twice, and sends again what never came.

const MAX_MESSAGE_SIZE = 1100;
const COPY_INTERVAL_MS = 200;
/** In a match the server speaks more often than this, unless it doubts the channel itself. */
const DOUBT_AFTER_MS = 250;
/** Outside a match it only answers a ping about once a second. */
const UNUSED_AFTER_MS = 1500;
/** A datagram that has waited this long to leave is of no more use. */
const LIFETIME_MS = 50;

/**
 * @typedef {object} Link What the channel needs of its WebSocket.
 * @property {(offer: string) => void} sendOffer As a text message.
 * @property {(datagram: Uint8Array<ArrayBuffer>) => void} sendDatagram
 * @property {(datagram: Uint8Array) => void} takeDatagram Given each that comes by WebRTC.
 */

export class DataChannel {
  #link;
  /** @type {RTCPeerConnection | undefined} */
  #connection;
  /** @type {RTCDataChannel | undefined} */
  #channel;
  #heardAt = -Infinity;
  #copiedAt = -Infinity;
  #copyTimer = 0;

  /** @param {Link} link Its WebSocket must be open. */
  constructor(link) {
    this.#link = link;
    // A browser may have WebRTC turned off. Then all goes by the WebSocket.
    this.#offer().catch(() => this.close());
  }

  /** Whether datagrams are arriving by WebRTC, to show the player. */
  get isInUse() {
    return performance.now() - this.#heardAt < UNUSED_AFTER_MS;
  }

  /** @param {string} sdp The text message that the server sent. */
  takeAnswer(sdp) {
    this.#connection?.setRemoteDescription({ type: "answer", sdp }).catch(() => this.close());
  }

  /** @param {Uint8Array<ArrayBuffer>} datagram It is kept for a while, so it must not change. */
  send(datagram) {
    clearTimeout(this.#copyTimer);
    const channel = this.#channel;
    const fits = channel?.readyState === "open" && datagram.length <= MAX_MESSAGE_SIZE;
    const sent = fits && channel.bufferedAmount < 16 * MAX_MESSAGE_SIZE;
    if (sent) channel.send(datagram);
    const now = performance.now();
    const untilCopy = this.#copiedAt + COPY_INTERVAL_MS - now;
    if (sent && now - this.#heardAt < DOUBT_AFTER_MS && untilCopy > 0) {
      this.#copyTimer = setTimeout(() => this.#copy(datagram), untilCopy);
    } else {
      this.#copy(datagram);
    }
  }

  close() {
    clearTimeout(this.#copyTimer);
    this.#connection?.close();
    this.#connection = this.#channel = undefined;
  }

  /** @param {Uint8Array<ArrayBuffer>} datagram */
  #copy(datagram) {
    this.#copiedAt = performance.now();
    this.#link.sendDatagram(datagram);
  }

  async #offer() {
    const connection = new RTCPeerConnection();
    this.#connection = connection;
    this.#channel = connection.createDataChannel("datagrams", {
      negotiated: true,
      id: 0,
      ordered: false,
      maxPacketLifeTime: LIFETIME_MS,
    });
    this.#channel.binaryType = "arraybuffer";
    this.#channel.onmessage = ({ data }) => {
      this.#heardAt = performance.now();
      this.#link.takeDatagram(new Uint8Array(data));
    };
    // As first made it lists none of this machine's addresses, and the server needs none.
    const offer = await connection.createOffer();
    await connection.setLocalDescription(offer);
    if (this.#connection && offer.sdp) this.#link.sendOffer(offer.sdp);
  }
}
