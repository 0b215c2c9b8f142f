// Makes the sounds of Caverns: node common/games/tools/caverns_sounds.js
import { writeSound } from "./files.js";
import * as synth from "./synth.js";

const { jingle, mix, noise, play, saw, sine, square, tone, triangle } = synth;

/** Eight bars in D Dorian, in eighths, with a cave's echo. */
function music() {
  const step = 60 / 138 / 2;
  const track = synth.silence(8 * 8 * step);
  const mallet = { wave: synth.harmonics(1, 0.15), volume: 0.4, decay: 4 };
  const melody = `
    D5 . A4 D5 F5 . E5 D5 | B4 . G4 . . B4 D5 . | D5 . A4 D5 F5 . G5 A5 | G5 . E5 . C5 . . .  |
    A5 . F5 A5 C6 . A5 F5 | G5 . D5 G5 B5 . G5 . | F5 . D5 F5 Bb4 . D5 . | E5 . C#5 . A4 . . . `;
  play(track, mallet, melody, step, 0.2);
  synth.echo(track, 3 * step, 0.3);
  const bass = `
    D3 - . D3 . A2 C3 . | G2 - . G2 . D3 B2 . | D3 - . D3 . A2 D3 . | C3 - . C3 . G2 E3 . |
    F3 - . F3 . C3 F3 . | G3 - . G3 . D3 B2 . | Bb2 - . Bb2 . F3 D3 . | A2 - . A2 . E3 C#3 .`;
  play(track, { wave: triangle, volume: 0.5, decay: 1.8 }, bass, step);
  return track;
}

const sounds = {
  "music.ogg": music(),
  "jump.wav": tone({ wave: square, slide: 1.9, decay: 2.5 }, 260, 0.09),
  "swing.wav": tone({ wave: noise, slide: 0.4, attack: 0.03 }, 5200, 0.09),
  "gem.wav": jingle({ wave: sine, decay: 4 }, "A5 D6 A6", 0.04, 0.06),
  "stomp.wav": mix(
    tone({ wave: square, slide: 0.3 }, 380, 0.11),
    tone({ wave: noise, volume: 0.6 }, 2000, 0.05),
  ),
  "spring.wav": tone({ wave: triangle, slide: 4, decay: 1.5 }, 140, 0.18),
  "hurt.wav": jingle({ wave: saw, slide: 0.8 }, "A4 F4 C#4 A3", 0.06, 0.04),
  "lantern.wav": jingle({ wave: triangle }, "D5 F#5 A5 D6", 0.05, 0.1),
  "gate.wav": jingle({ wave: noise, decay: 5 }, "D6 D5 A4 D5 A4", 0.05, 0.02),
  "flame.wav": tone({ wave: noise, slide: 2, attack: 0.05, decay: 2 }, 700, 0.22),
  "fanfare.ogg": jingle({ wave: square, decay: 4 }, "D5 F#5 A5 D6 A5 D6", 0.09, 0.4),
};
for (const [name, samples] of Object.entries(sounds))
  writeSound(`caverns/sounds/${name}`, samples, 8000);
