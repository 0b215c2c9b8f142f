// Makes the sounds of Heights: node common/games/tools/heights_sounds.js
import { writeSound } from "./files.js";
import {
  echo,
  jingle,
  mix,
  noise,
  play,
  saw,
  silence,
  sine,
  square,
  tone,
  triangle,
} from "./synth.js";

/** Eight bars in E minor, in sixteenths. */
function music() {
  const step = 60 / 140 / 4;
  const track = silence(8 * 16 * step);
  const melody = `
    E5 - . B4 . . E5 . G5 - F#5 - E5 - B4 . | C5 - . G4 . . C5 . E5 - D5 - C5 - G4 . |
    D5 - . B4 . . D5 . G5 - A5 - B5 - G5 .  | A5 - - - F#5 - - - D5 - E5 - F#5 - - . |
    E5 - . B4 . . E5 . G5 - A5 - B5 - - .   | C6 - B5 - G5 - E5 - . . E5 . G5 - E5 . |
    A5 - - E5 - - C5 - A4 - C5 - E5 - A5 .  | B5 - - - - - A5 - F#5 - - - D#5 - - .`;
  play(track, { wave: square, volume: 0.3, decay: 1.5, vibrato: 0.003 }, melody, step);
  echo(track, 3 * step, 0.25);
  const bass = ["E", "C", "G", "D", "E", "C", "A", "B"]
    .map((root) => `${root}2 ${root}3 `.repeat(4))
    .join("");
  play(track, { wave: saw, volume: 0.5, decay: 2.5 }, bass, 2 * step);
  play(track, { wave: sine, volume: 0.7, slide: 0.3 }, "D3 . . .", step);
  play(track, { wave: noise, volume: 0.25, decay: 5 }, ". . . . A7 . . .", step);
  return track;
}

const sounds = {
  "music.ogg": music(),
  "jump.wav": tone({ wave: triangle, slide: 2, decay: 2 }, 290, 0.11),
  "leap.wav": tone({ wave: square, slide: 3.4, decay: 2 }, 200, 0.2),
  "chain1.wav": jingle({ wave: triangle }, "E5 B5", 0.035, 0.06),
  "chain2.wav": jingle({ wave: triangle }, "G5 D6", 0.035, 0.06),
  "chain3.wav": jingle({ wave: triangle }, "B5 E6", 0.035, 0.06),
  "land.wav": tone({ wave: sine, slide: 0.4 }, 170, 0.06),
  "bounce.wav": tone({ wave: square, slide: 0.6, decay: 5 }, 330, 0.05),
  "cheer.wav": jingle({ wave: square }, "E5 G5 B5 E6", 0.055, 0.1),
  "fall.wav": mix(
    tone({ wave: saw, slide: 0.15, decay: 1.5 }, 620, 0.45),
    tone({ wave: noise, slide: 0.2, volume: 0.5 }, 2400, 0.25),
  ),
};
for (const [name, samples] of Object.entries(sounds)) writeSound(`heights/sounds/${name}`, samples);
