// A canvas that shows a build's picture, sharp at any size.
import { Painter } from "./painter.js";

/** @import { Build } from "./build.js" */
/** @import { Moment, Viewer } from "./types.js" */

export class Screen {
  #canvas;
  #build;
  #painter;
  #width;
  #height;
  /** Called when what was drawn needs drawing again. */
  onstale = () => {};

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Build} build
   */
  static async open(canvas, build) {
    return new Screen(canvas, build, await Painter.create(canvas, build));
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Build} build
   * @param {Painter} painter
   */
  constructor(canvas, build, painter) {
    this.#canvas = canvas;
    this.#build = build;
    this.#painter = painter;
    this.#width = canvas.clientWidth;
    this.#height = canvas.clientHeight;
    this.resizes = new ResizeObserver(([{ contentRect }]) => {
      this.#width = contentRect.width;
      this.#height = contentRect.height;
      this.onstale();
    });
    this.resizes.observe(canvas);
    document.fonts.addEventListener("loadingdone", this);
  }

  handleEvent() {
    this.onstale();
  }

  /**
   * @param {Viewer} viewer
   * @param {number} blend
   */
  draw(viewer, blend) {
    const canvas = this.#canvas;
    const width = Math.round(this.#width * devicePixelRatio);
    const height = Math.round(this.#height * devicePixelRatio);
    if (!width || !height) return;
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    else canvas.getContext("2d")?.clearRect(0, 0, width, height);
    const picture = this.#build.draw(viewer, this.#width, this.#height, blend);
    this.#painter.paint(picture, devicePixelRatio);
  }

  /**
   * Publishes what is shown as data attributes of the canvas's parent, for scripts and tests.
   * @param {Moment} moment
   */
  label({ tick, length = tick, state_hash: hash, status }) {
    Object.assign(this.#canvas.parentElement?.dataset ?? {}, { tick, length, hash, status });
  }

  close() {
    this.resizes.disconnect();
    document.fonts.removeEventListener("loadingdone", this);
  }
}
