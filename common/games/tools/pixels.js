// What the scripts that make pixel art share.

export const SIDE = 16;
export const OUTLINE = 0x140e1a;

/** A letter stands for a colour, and "." for none. @type {Record<string, number>} */
export const palette = {
  k: OUTLINE,
  w: 0xffffff,
  s: 0xc6cee0,
  t: 0x8490b0,
  u: 0x4c5474,
  y: 0xffe066,
  o: 0xff9a2e,
  r: 0xe84040,
  m: 0x962440,
  p: 0xff8fc8,
  q: 0xf0429a,
  f: 0xffc8a0,
  d: 0xd09a58,
  b: 0x8a5530,
  n: 0x54301e,
  l: 0x9cec6c,
  g: 0x48b050,
  c: 0x80f0ff,
  a: 0x3c8cf0,
  v: 0x9a6cf0,
  x: 0x5a35a8,
};

/** @typedef {string[]} Sprite Rows of letters, which stand centred on the bottom of a frame. */

/** @param {string} text Rows, with spaces between. @returns {Sprite} */
export const sprite = (text) => text.trim().split(/\s+/);

/** @param {Sprite} rows @param {string} from @param {string} to Letter for letter. */
export const recolor = (rows, from, to) =>
  rows.map((row) => [...row].map((letter) => to[from.indexOf(letter)] ?? letter).join(""));

/** @param {Sprite} rows @param {number} height */
export const raised = (rows, height) => [...rows, ...Array(height).fill("")];

/** @param {Sprite} rows */
export const mirrored = (rows) => rows.map((row) => [...row].reverse().join(""));

/** @param {Sprite} rows @param {number} x @param {number} y */
function letterAt(rows, x, y) {
  const row = rows[y - SIDE + rows.length] ?? "";
  return row[x - Math.floor((SIDE - row.length) / 2)] ?? ".";
}

/** @param {Sprite} rows @param {boolean} outlined @returns {(x: number, y: number) => number} */
export function painted(rows, outlined = true) {
  return (x, y) => {
    const near = [-1, 1].flatMap((d) => [letterAt(rows, x + d, y), letterAt(rows, x, y + d)]);
    const edge = outlined && near.some((letter) => letter !== ".");
    return palette[letterAt(rows, x, y)] ?? (edge ? OUTLINE : -1);
  };
}

/** From 0 up to 1, always the same for the same numbers. @param {...number} numbers */
export function chance(...numbers) {
  let bits = 0x2545f491;
  for (const number of numbers) {
    bits = Math.imul(bits ^ number, 0x9e3779b1);
    bits ^= bits >>> 15;
  }
  return (Math.imul(bits, 0x85ebca6b) >>> 8) / 2 ** 24;
}

/** A wobble that repeats as `turn` goes from 0 to 1. @param {number} turn @param {number} seed */
export function wobble(turn, seed) {
  const wave = (/** @type {number} */ k) =>
    Math.sin(2 * Math.PI * (k * turn + chance(k, seed))) / k;
  return wave(2) + wave(3) + wave(7) + wave(13);
}
