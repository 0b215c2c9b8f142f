// Makes the sounds of Lines: node common/games/tools/lines.js
import { writeSound } from "./files.js";
import { echo, harmonics, jingle, play, silence, sine, square, tone, triangle } from "./synth.js";

const bell = { wave: harmonics(1, 0.25, 0, 0.12), decay: 5 };

/** Four slow bars in F major, in eighths. */
function music() {
  const step = 60 / 64 / 2;
  const track = silence(4 * 8 * step);
  const melody = `
    A4 C5 E5 . G5 . E5 . | F5 . . E5 C5 . A4 . | Bb4 D5 F5 . A5 . F5 . | G5 . . E5 D5 . C5 .`;
  play(track, { ...bell, volume: 0.4 }, melody, step, 0.9);
  echo(track, 1.5 * step, 0.25);
  const chords = "F2+A3+C4 D3+A3+F4 Bb2+F3+D4 C3+G3+E4";
  return play(
    track,
    { wave: triangle, volume: 0.14, attack: 0.7, decay: 1 },
    chords,
    8 * step,
    0.7,
  );
}

const sounds = {
  "music.ogg": music(),
  "pick.wav": tone({ wave: triangle, slide: 1.3 }, 520, 0.06),
  "roll.wav": tone({ wave: sine, slide: 1.8, attack: 0.02, decay: 1.5 }, 260, 0.14),
  "grow.wav": jingle({ wave: sine, slide: 1.5, decay: 4 }, "F4 A4 C5", 0.04, 0.02),
  "refuse.wav": jingle({ wave: square, decay: 1 }, "D3 Bb2", 0.07, 0),
  "undo.wav": tone({ wave: triangle, slide: 0.45, attack: 0.04, decay: 1 }, 700, 0.14),
  "clear.ogg": jingle(bell, "F5 A5 C6 E6 G6", 0.05, 0.45),
  "end.ogg": jingle(bell, "C5 A4 G4 F4", 0.16, 0.7),
};
for (const [name, samples] of Object.entries(sounds)) writeSound(`lines/sounds/${name}`, samples);
