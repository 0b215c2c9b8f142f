// Plays what a build says should be heard, and runs the page's sound button.
import { setIcon } from "./dom.js";
import { recall, remember } from "./storage.js";

/** @import { Build } from "./build.js" */
/** @import { SoundOrder, Viewer } from "./types.js" */

/** How long a match's last sounds go on after its end. */
const RING_OUT_MS = 2000;

export class Mixer {
  #build;
  #button;
  #on;
  #ringingOut = 0;
  /** @type {AudioContext | undefined} */
  #context;
  /** @type {MediaStreamAudioDestinationNode | undefined} Hears what the speakers do. */
  #tap;
  /** @type {(AudioBuffer | undefined)[] | undefined} By asset, once all are decoded. */
  #buffers;
  /** @type {Map<number, { source: AudioBufferSourceNode, gain: GainNode, pan: StereoPannerNode }>} */
  #voices = new Map();

  /**
   * @param {Build} build
   * @param {HTMLElement} button
   * @param {boolean} onAtFirst Until the viewer has made a choice.
   * @param {AbortSignal} [signal] Closes it.
   */
  constructor(build, button, onAtFirst, signal) {
    this.#build = build;
    this.#button = button;
    this.#on = (recall("sound") ?? String(onAtFirst)) === "true";
    button.hidden = !build.game.sounds;
    button.addEventListener("click", () => this.toggle(), { signal });
    this.#showButton();
    // A browser lets sound begin only in answer to the viewer.
    for (const gesture of ["pointerup", "keydown"])
      addEventListener(gesture, () => this.#begin(), { signal });
    document.addEventListener("visibilitychange", () => this.#silence(), { signal });
    signal?.addEventListener("abort", () => {
      this.#context?.close();
      this.#context = undefined;
    });
  }

  /**
   * Begins without waiting for the viewer, where the browser allows that.
   * @param {boolean} on
   */
  begin(on = this.#on) {
    this.#on = on;
    this.#showButton();
    this.#begin();
  }

  toggle() {
    this.#on = !this.#on;
    remember("sound", String(this.#on));
    this.#showButton();
    this.#begin();
    this.#silence();
  }

  /** What is heard, for a recording: nothing while the sound is off. */
  tracks() {
    if (!this.#on || this.#context?.state !== "running") return [];
    if (!this.#tap) {
      this.#tap = this.#context.createMediaStreamDestination();
      // A recorder waits for samples, and gets none while nothing is connected.
      const silence = new ConstantSourceNode(this.#context, { offset: 0 });
      silence.connect(this.#tap);
      silence.start();
    }
    return this.#tap.stream.getAudioTracks();
  }

  /**
   * @param {Viewer} viewer
   * @param {boolean} audible Whether the match is moving at its own pace.
   * @param {boolean} ended
   */
  update(viewer, audible, ended) {
    if (ended && this.#ringingOut) return;
    clearTimeout(this.#ringingOut);
    this.#ringingOut = ended ? setTimeout(() => this.#silence(), RING_OUT_MS) : 0;
    this.#carryOut(viewer, audible);
  }

  /**
   * @param {Viewer} viewer
   * @param {boolean} audible
   */
  #carryOut(viewer, audible) {
    if (!this.#context || !this.#buffers) return;
    for (const order of this.#build.sound(viewer, audible && this.#on)) {
      if (order.action !== "adjust") this.#stop(order.channel);
      if (order.action === "start") this.#start(this.#context, this.#buffers[order.asset], order);
      const voice = this.#voices.get(order.channel);
      if (!voice) continue;
      voice.gain.gain.value = order.volume;
      voice.pan.pan.value = order.pan;
    }
  }

  #silence() {
    this.#carryOut({ role: "replay", follow: -1 }, false);
  }

  #showButton() {
    setIcon(this.#button, this.#on ? "sound" : "muted", this.#on ? "Mute" : "Turn sound on");
  }

  async #begin() {
    if (!this.#on || !this.#build.game.sounds) return;
    if (this.#context) return this.#context.resume();
    const context = new AudioContext();
    this.#context = context;
    // A sound in a format that this browser lacks stays silent, and the others play.
    this.#buffers = await Promise.all(
      this.#build.game.assets.map((asset) =>
        asset.kind === "sound"
          ? context.decodeAudioData(this.#build.bytesOf(asset)).catch(() => undefined)
          : undefined,
      ),
    );
  }

  /**
   * @param {AudioContext} context
   * @param {AudioBuffer | undefined} buffer
   * @param {SoundOrder} order
   */
  #start(context, buffer, { channel, loop, offset_seconds: offset }) {
    if (!buffer || (!loop && offset >= buffer.duration)) return;
    const source = new AudioBufferSourceNode(context, { buffer, loop });
    const gain = context.createGain();
    const pan = context.createStereoPanner();
    source.connect(gain).connect(pan).connect(context.destination);
    if (this.#tap) pan.connect(this.#tap);
    source.start(0, Math.max(0, offset) % buffer.duration);
    this.#voices.set(channel, { source, gain, pan });
  }

  /** @param {number} channel */
  #stop(channel) {
    this.#voices.get(channel)?.source.stop();
    this.#voices.delete(channel);
  }
}
