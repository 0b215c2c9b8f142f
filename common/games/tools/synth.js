// A small synthesiser. The same calls always give the same samples.

export const RATE = 44100;

/** @typedef {Float32Array} Samples Mono, from -1 to 1, at RATE. */
/** @typedef {(phase: number) => number} Wave Its phase counts cycles. */

/**
 * @typedef {object} Voice
 * @property {Wave} wave
 * @property {number} [volume]
 * @property {number} [attack] Seconds to reach full volume.
 * @property {number} [decay] How steeply it dies away: 0 holds, 5 plucks.
 * @property {number} [slide] The pitch at the end, as a multiple of that at the start.
 * @property {number} [vibrato] As a fraction of the pitch.
 */

/** @type {Wave} */
export const sine = (phase) => Math.sin(2 * Math.PI * phase);

/** @param {...number} strengths Of the first harmonic, the second, and so on. @returns {Wave} */
export function harmonics(...strengths) {
  return (phase) => strengths.reduce((sum, each, i) => sum + each * sine((i + 1) * phase), 0);
}

export const triangle = harmonics(0.85, 0, -0.09, 0, 0.03);
export const square = harmonics(0.9, 0, 0.3, 0, 0.15, 0, 0.07);
export const saw = harmonics(0.6, 0.3, 0.2, 0.12, 0.07, 0.03);

/** A new level each cycle, so a low pitch rumbles and a high one hisses. @type {Wave} */
export const noise = (phase) => {
  const bits = Math.imul(Math.floor(phase) + 1, 0x9e3779b1);
  return Math.imul(bits ^ (bits >>> 15), 0x85ebca6b) / 2 ** 31;
};

/** @param {string} note Such as "A4", "F#3" or "Bb2". @returns {number} Hertz. */
export function pitch(note) {
  const parts = note.match(/^([A-G])([#b]?)(\d)$/);
  if (!parts) throw new Error(`${note} is not a note`);
  const step =
    "C.D.EF.G.A.B".indexOf(parts[1]) + Number(parts[2] === "#") - Number(parts[2] === "b");
  return 440 * 2 ** ((step - 9) / 12 + Number(parts[3]) - 4);
}

/** @param {number} seconds @returns {Samples} */
export function silence(seconds) {
  return new Float32Array(Math.round(seconds * RATE));
}

/** @param {Voice} voice @param {number} hertz @param {number} seconds @returns {Samples} */
export function tone(voice, hertz, seconds) {
  const { wave, volume = 1, attack = 0.003, decay = 3, slide = 1, vibrato = 0 } = voice;
  let phase = 0;
  return silence(seconds).map((_, i) => {
    const time = i / RATE;
    const progress = time / seconds;
    phase += (hertz * slide ** progress * (1 + vibrato * sine(5.5 * time))) / RATE;
    const unclicked = Math.min(1, time / attack, (1 - progress) * 8);
    return wave(phase) * volume * unclicked * Math.exp(-decay * progress);
  });
}

/**
 * Adds `part` to `track`. What runs past the end comes in at the start, so a loop has no seam.
 * @param {Samples} track @param {Samples} part @param {number} [at] Seconds.
 */
export function mix(track, part, at = 0) {
  const start = Math.round(at * RATE);
  for (let i = 0; i < part.length; i++) track[(start + i) % track.length] += part[i];
  return track;
}

/**
 * Adds a tune to `track`, repeated until the track ends. Each word is a step: a note, several
 * joined by "+", "-" to hold the one before, or "." to rest. "|" is only for the eye.
 * @param {Samples} track @param {Voice} voice @param {string} tune
 * @param {number} step Seconds. @param {number} [ring] Seconds that notes sound past their steps.
 */
export function play(track, voice, tune, step, ring = 0) {
  const words = tune.split(/[\s|]+/).filter(Boolean);
  for (let i = 0; i < Math.round(track.length / RATE / step); i++) {
    const word = words[i % words.length];
    if (word === "." || word === "-") continue;
    let held = 1;
    while (words[(i % words.length) + held] === "-") held++;
    for (const note of word.split("+")) {
      mix(track, tone(voice, pitch(note), held * step + ring), i * step);
    }
  }
  return track;
}

/**
 * Notes one after another, as a sound of their own.
 * @param {Voice} voice @param {string} notes @param {number} step @param {number} ring
 */
export function jingle(voice, notes, step, ring) {
  const names = notes.split(" ");
  const track = silence(names.length * step + ring);
  for (const [i, note] of names.entries())
    mix(track, tone(voice, pitch(note), step + ring), i * step);
  return track;
}

/** Adds one echo to a loop. @param {Samples} track @param {number} delay @param {number} volume */
export function echo(track, delay, volume) {
  return mix(
    track,
    track.map((sample) => sample * volume),
    delay,
  );
}
