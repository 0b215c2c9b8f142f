// Paints a picture on a canvas. docs/build-interface.md describes the records that it reads, and
// client/paint does the same work with SDL.

/** @import { Build } from "./build.js" */

const KINDS = { clip: 0, box: 1, polygon: 2, image: 3, text: 4 };
const BUILT_IN_FONT = '"DejaVu Sans", Verdana, sans-serif';
const WHITE = 0xffffff;
const MAX_TINTED_IMAGES = 64;
const SIZE_STEPS = 4;

// Where the fields of a record are, in words of four bytes.
const HEAD = { kind: 0, size: 1, color: 2, end: 3 };
const POLYGON = { count: 3, secondContour: 4, points: 5 };
const IMAGE = { source: 9, smooth: 13, asset: 14 };
const TEXT = { align: 9, font: 10, length: 11, text: 13 };

const decoder = new TextDecoder();
let fontsMade = 0;

/** @param {number} rgb */
function cssColor(rgb) {
  return `#${rgb.toString(16).padStart(6, "0")}`;
}

/**
 * A copy of an image with each pixel multiplied by a colour.
 * @param {ImageBitmap} image
 * @param {number} rgb
 */
function tint(image, rgb) {
  const { width, height } = image;
  const canvas = new OffscreenCanvas(width, height);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
    canvas.getContext("2d", { willReadFrequently: true })
  );
  context.drawImage(image, 0, 0);
  const pixels = context.getImageData(0, 0, width, height);
  for (let channel = 0; channel < 3; channel++) {
    const share = ((rgb >> (16 - 8 * channel)) & 0xff) / 0xff;
    for (let i = channel; i < pixels.data.length; i += 4) pixels.data[i] *= share;
  }
  context.putImageData(pixels, 0, 0);
  return canvas.transferToImageBitmap(); // Quicker to draw from than a canvas.
}

export class Painter {
  #context;
  /** @type {ImageBitmap[]} By asset. */
  #images = [];
  /** @type {string[]} By asset. */
  #fontFamilies = [];
  /** @type {Map<number, ImageBitmap>} By asset and colour, oldest first. */
  #tinted = new Map();

  // The picture being painted.
  #ratio = 1;
  // What the context holds, which costs more to set again than to compare.
  #fill = -1;
  #alpha = -1;
  #smooth = -1;
  #font = "";
  /** @type {Uint32Array} */
  #words = new Uint32Array();
  /** @type {Float32Array} */
  #floats = new Float32Array();

  /**
   * A painter that has decoded a game's images and fonts.
   * @param {HTMLCanvasElement} canvas
   * @param {Build} build
   */
  static async create(canvas, build) {
    const painter = new Painter(canvas);
    const loads = build.game.assets.map((asset, index) =>
      painter.#load(build, index).catch(() => {
        throw new Error(`cannot load the asset ${asset.name}`);
      }),
    );
    await Promise.all(loads);
    return painter;
  }

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  }

  /**
   * Paints over what is there.
   * @param {Uint8Array} picture
   * @param {number} pixelRatio Pixels to a unit.
   */
  paint({ buffer, byteOffset, length }, pixelRatio) {
    const words = new Uint32Array(buffer, byteOffset, length / 4);
    this.#words = words;
    this.#floats = new Float32Array(buffer, byteOffset, length / 4);
    this.#ratio = pixelRatio;
    this.#save();
    for (let at = 0; at < words.length; at += words[at + HEAD.size] / 4) {
      const kind = words[at + HEAD.kind];
      if (kind === KINDS.clip) this.#clip(at);
      else if (kind === KINDS.box) this.#box(at);
      else if (kind === KINDS.polygon) this.#polygon(at);
      else if (kind === KINDS.image) this.#image(at);
      else if (kind === KINDS.text) this.#text(at);
    }
    this.#context.restore();
  }

  /**
   * @param {Build} build
   * @param {number} index
   */
  async #load(build, index) {
    const asset = build.game.assets[index];
    if (asset.kind === "image") {
      const file = new Blob([build.bytesOf(asset)]);
      this.#images[index] = await createImageBitmap(file, { colorSpaceConversion: "none" });
    } else if (asset.kind === "font") {
      const family = `reprise-font-${fontsMade++}`;
      document.fonts.add(await new FontFace(family, build.bytesOf(asset)).load());
      this.#fontFamilies[index] = family;
    }
  }

  /**
   * `count` coordinates, in pixels.
   * @param {number} at
   * @param {number} count
   */
  #pixels(at, count) {
    const pixels = [];
    for (let i = at; i < at + count; i++) pixels.push(this.#floats[i] * this.#ratio);
    return pixels;
  }

  /**
   * One coordinate, as the nearest edge of a pixel.
   * @param {number} at
   */
  #pixel(at) {
    return Math.round(this.#floats[at] * this.#ratio);
  }

  #save() {
    this.#context.save();
    this.#fill = this.#alpha = this.#smooth = -1;
    this.#font = "";
  }

  /** @param {number} at */
  #useAlpha(at) {
    const alpha = this.#words[at + HEAD.color] & 0xff;
    if (alpha !== this.#alpha) this.#context.globalAlpha = alpha / 0xff;
    this.#alpha = alpha;
  }

  /** @param {number} at */
  #useColor(at) {
    const color = this.#words[at + HEAD.color];
    this.#useAlpha(at);
    if (this.#fill === color >>> 8) return;
    this.#fill = color >>> 8;
    this.#context.fillStyle = cssColor(this.#fill);
  }

  /** @param {number} at */
  #clip(at) {
    const [left, top, right, bottom] = this.#pixels(at + HEAD.end, 4).map(Math.round);
    const context = this.#context;
    context.restore();
    this.#save();
    const { width, height } = context.canvas;
    if (left <= 0 && top <= 0 && right >= width && bottom >= height) return;
    context.beginPath();
    context.rect(left, top, right - left, bottom - top);
    context.clip();
  }

  /** @param {number} at */
  #box(at) {
    const [left, top, right, bottom] = this.#pixels(at + HEAD.end, 4).map(Math.round);
    this.#useColor(at);
    this.#context.fillRect(left, top, Math.max(right - left, 1), Math.max(bottom - top, 1));
  }

  /** @param {number} at */
  #polygon(at) {
    const context = this.#context;
    const secondContour = this.#words[at + POLYGON.secondContour];
    context.beginPath();
    for (let i = 0; i < this.#words[at + POLYGON.count]; i++) {
      const x = this.#floats[at + POLYGON.points + 2 * i] * this.#ratio;
      const y = this.#floats[at + POLYGON.points + 2 * i + 1] * this.#ratio;
      if (i === secondContour) context.moveTo(x, y);
      else context.lineTo(x, y);
    }
    this.#useColor(at);
    context.fill();
  }

  /**
   * @param {number} asset
   * @param {number} rgb
   */
  #imageIn(asset, rgb) {
    const image = this.#images[asset];
    if (!image || rgb === WHITE) return image;
    const key = asset * (WHITE + 1) + rgb;
    const known = this.#tinted.get(key);
    if (known) return known;
    const tinted = tint(image, rgb);
    this.#tinted.set(key, tinted);
    const [oldest] = this.#tinted.keys();
    if (this.#tinted.size > MAX_TINTED_IMAGES) this.#tinted.delete(oldest);
    return tinted;
  }

  /** @param {number} at */
  #image(at) {
    const image = this.#imageIn(this.#words[at + IMAGE.asset], this.#words[at + HEAD.color] >>> 8);
    if (!image) return;
    const context = this.#context;
    const smooth = this.#words[at + IMAGE.smooth];
    if (smooth !== this.#smooth) context.imageSmoothingEnabled = Boolean(smooth);
    this.#smooth = smooth;
    this.#useAlpha(at);

    const floats = this.#floats;
    const [quad, source] = [at + HEAD.end, at + IMAGE.source];
    const [left, top] = [floats[source], floats[source + 1]];
    const [width, height] = [floats[source + 2], floats[source + 3]];
    const level = floats[quad + 3] === floats[quad + 1] && floats[quad + 4] === floats[quad];
    // Most are tiles, which need no transform.
    if (level && floats[quad + 2] > floats[quad] && floats[quad + 5] > floats[quad + 1]) {
      const [x, y] = [this.#pixel(quad), this.#pixel(quad + 1)];
      const [across, down] = [this.#pixel(quad + 2) - x, this.#pixel(quad + 5) - y];
      context.drawImage(image, left, top, width, height, x, y, across, down);
      return;
    }
    const upright =
      level || (floats[quad + 2] === floats[quad] && floats[quad + 5] === floats[quad + 1]);
    const corners = this.#pixels(quad, 6);
    const [x, y, acrossX, acrossY, downX, downY] = upright ? corners.map(Math.round) : corners;
    context.setTransform(acrossX - x, acrossY - y, downX - x, downY - y, x, y);
    context.drawImage(image, left, top, width, height, 0, 0, 1, 1);
    context.resetTransform();
  }

  /** @param {number} at */
  #text(at) {
    const words = this.#words;
    const start = words.byteOffset + 4 * (at + TEXT.text);
    const text = decoder.decode(new Uint8Array(words.buffer, start, words[at + TEXT.length]));
    const [x, y, acrossX, acrossY, downX, downY] = this.#pixels(at + HEAD.end, 6);
    const exactSize = Math.hypot(downX - x, downY - y);
    const size = Math.round(exactSize * SIZE_STEPS) / SIZE_STEPS;
    if (size < 1) return;
    const [a, b, c, d] = [acrossX - x, acrossY - y, downX - x, downY - y].map((n) => n / exactSize);
    const context = this.#context;
    this.#useColor(at);
    const font = `${size}px ${this.#fontFamilies[words[at + TEXT.font]] ?? BUILT_IN_FONT}`;
    if (font !== this.#font) Object.assign(context, { font, textRendering: "geometricPrecision" });
    this.#font = font;
    context.textAlign = /** @type {const} */ (["left", "center", "right"])[words[at + TEXT.align]];
    context.setTransform(a, b, c, d, x, b === 0 ? Math.round(y) : y);
    context.fillText(text, 0, 0);
    context.resetTransform();
  }
}
