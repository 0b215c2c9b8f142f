// Writes sounds and pictures into a game's folder. Sound needs ffmpeg.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { deflateSync, gzipSync } from "node:zlib";
import { RATE } from "./synth.js";

/** @param {string} name Relative to common/games. */
export function gamePath(name) {
  const path = fileURLToPath(new URL(`../${name}`, import.meta.url));
  mkdirSync(dirname(path), { recursive: true });
  return path;
}

/**
 * Every byte is downloaded with a match's page. A .wav takes 11 kB a second, and suits an effect of
 * up to a third of a second; an .ogg takes 3 kB and then about 2 kB a second.
 * @param {string} name Such as "heights/sounds/jump.wav".
 * @param {import("./synth.js").Samples} samples Scaled here so that they peak just below 1.
 * @param {number} [rate] Samples a second in the file. Fewer are smaller, and duller.
 */
export function writeSound(name, samples, rate = 11025) {
  const peak = samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
  const codec = name.endsWith(".ogg") ? "libvorbis -q:a -1" : "pcm_u8";
  const options = `-v error -y -f f32le -ar ${RATE} -i - -ar ${rate} -c:a ${codec} -bitexact`;
  execFileSync("ffmpeg", [...options.split(" "), gamePath(name)], {
    input: samples.map((sample) => (sample * 0.85) / peak),
  });
}

/** @param {string} type @param {Buffer} data */
function pngChunk(type, data) {
  const body = Buffer.concat([Buffer.from(type), data]);
  const size = Buffer.alloc(4);
  size.writeUInt32BE(data.length);
  // Node 18 has no crc32(), but a gzip stream ends with one.
  return Buffer.concat([size, body, gzipSync(body).subarray(-8, -4).reverse()]);
}

/**
 * @param {string} name Such as "caverns/art/tiles.png".
 * @param {number} width @param {number} height
 * @param {(x: number, y: number) => number} colorAt 0xRRGGBBAA, of 256 colours at most.
 */
export function writePng(name, width, height, colorAt) {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 3, 0, 0, 0]); // 8 bits, with a palette.
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  const stride = 1 + width;
  /** @type {number[]} */
  const palette = [];
  const rows = Buffer.alloc(stride * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const color = colorAt(x, y) >>> 0;
      if (!palette.includes(color)) palette.push(color);
      rows.writeUInt8(palette.indexOf(color), y * stride + 1 + x);
    }
  }
  const parts = [
    Buffer.from("89504e470d0a1a0a", "hex"),
    pngChunk("IHDR", header),
    pngChunk("PLTE", Buffer.from(palette.flatMap((color) => [24, 16, 8].map((n) => color >>> n)))),
    pngChunk("tRNS", Buffer.from(palette)),
    pngChunk("IDAT", deflateSync(rows, { level: 9 })),
    pngChunk("IEND", Buffer.alloc(0)),
  ];
  writeFileSync(gamePath(name), Buffer.concat(parts));
}
