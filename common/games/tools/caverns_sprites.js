// Makes the sprite sheet of Caverns: node common/games/tools/caverns_sprites.js
// The order of the frames is that of caverns/sprites.h.
import { writePng } from "./files.js";
import { mirrored, OUTLINE, painted, palette, raised, recolor, SIDE, sprite } from "./pixels.js";

/** @import { Sprite } from "./pixels.js" */

const COLUMNS = 16;

const gem = sprite(`..pppppq.. .pwppppqq. pwppppqqqm qqqqqqqmmm .qppqqqmm. ..qpqqmm.. ...qqmm...
  ....qm....`);
/** A glint crosses it. @param {number} frame */
const glinting = (frame) =>
  raised(
    gem.map((row, y) =>
      row.replace(/[pqm]/g, (letter, x) => (frame && (x + y) >> 1 === 2 * frame ? "w" : letter)),
    ),
    4,
  );

const lantern = sprite(`...uu... ..utuu.. .uttuuu. .u1122u. .u1332u. .u2332u. .u2222u. .uttuuu.
  ...bn... ...bn... ...bn... ...bn... ...bn... ..tuuu..`);
const lever = sprite(`.rr......... rwrr........ rrrm........ .rmst....... ....st...... ....st......
  .....st..... ...dddddb... ..dbbkkbbn.. .dbbbbbbbbn.`);
const sign = sprite(`dddddddddddb dbbbbbbbbbbn dbnnbnnnbnbn dbbbbbbbbbbn dbnnnbnnbbbn dbbbbbbbbbbn
  bnnnnnnnnnnn .....bn..... .....bn..... .....bn.....`);
const springCap = sprite(`...oyyyyooo... .oywwyooooyoo. ooywwyoooywyor oooyyoooooyorr
  .rrrrrrrrrrrm.`);
const springStalk = sprite(".....ffd...... ......ffd..... .....ffd...... ....fffdd.....");
const gate = [...Array(SIDE).keys()].map((y) =>
  y % 8 === 3 ? "wwwwwwwwwwww" : y % 8 === 4 ? "tsttttsttsst" : ".wt..wt..wt.",
);
const vent = sprite("..utkkkktu.. .utsokoostu. uuttttttttuu");
const pick = raised(
  sprite(`....swwss.... ..swsttttss.. .st...d...ts. st....b....ts t.....b.....t ......b......
    ......b...... ......b...... ......b...... ......b...... ......n......`),
  3,
);
const heart = raised(sprite(".rr.rr. rwrrrrr rrrrrrm .rrrrm. ..rrm.. ...m..."), 5);

const beetle = sprite(`....rrrrr..... ..rrworrrrm..s .rroorrkrrrm.s .rrrrrrrrrmuus rrkrrrrrkrmuwk
  rrrrrkrrrrmuwk mmmmmmmmmmmuu.`);
const urchin = sprite(`....w...w..... .w..s...s..w.. ..s.vvvvv.s... ...vpvvvvx.... wsvvvvvvvvxsw.
  ..vvvvywvywx.. .svvvvykvykx.. w.xvvvvvvvxx.. ...xxxxxxxx...`);
const feet = [sprite("..t...t...t... .t...t.....t.."), sprite("..t...t...t... ...t...t.t....")];
const roosting = raised(
  sprite("..t..t.. .xvvvvx. xvxvvxvx xvxvvxvx xvxxxxvx .xvvvvx. .vyvvyv. .vvvvvv. .v....v."),
  7,
);
const wingsUp = sprite(`v............v vv..v....v..vv xvv.vvvvvv.vvx xxvvvyvvyvvvxx .xxxvvvvvvxxx.
  ..x.xwvvwx.x.. .....xxxx.....`);
const wingsDown = sprite(`....v....v.... ....vvvvvv.... ..vvvyvvyvvv.. .vvxvvvvvvxvv. vvxxxwvvwxxxvv
  vx.x.xxxx.x.xv v............v`);

/** @param {number} frame @param {boolean} tip @returns {Sprite} */
function flame(frame, tip) {
  return [...Array(SIDE).keys()].map((y) => {
    const phase = (y * Math.PI) / 4 + frame * Math.PI;
    const radius = (5.2 + 0.9 * Math.cos(phase)) * (tip ? Math.sqrt(y / SIDE) : 1);
    const heat = (/** @type {number} */ x) => Math.abs(x - 7.5 - Math.sin(phase / 2)) / radius;
    return [...Array(SIDE).keys()].map((x) => "wyyor"[Math.floor(heat(x) * 5)] ?? ".").join("");
  });
}

/** Each faces right. `back` recolours it as seen from behind, and `legs` colours leg and boot. */
const characters = [
  {
    body: sprite(`...yyyyy.... ..yywyyyocw. ..yyyyyyocc. .oooooooooo. ..nnffkffk.. ..nfffkffk..
      ...fffffff.. ...raaraa... ..rraaaaaf.. ..ffaayaa...`),
    back: ["kfcw", "nnyy"],
    legs: "an",
  },
  {
    body: sprite(`....rrrr.... ...rwrrrr... ..rrrrrrrrr. ..bbbbbbb... ..bbbwkbwk.. ..bbbkkbkkpp
      ..bbbbbdddp. ..nbbdddb... .ppbddddbp.. ..nbbdddb...`),
    back: ["kwdp", "bbbb"],
    legs: "bp",
  },
  {
    body: sprite(`.....r...... .....t...... ..swsssssst. ..sskkkkkkt. .ttskckkckt. .ttskckkckt.
      ..ssssssstt. ...uaaaau... ..staycaas.. ..ttaaaat...`),
    back: ["kcy", "ssa"],
    legs: "ts",
  },
  {
    body: sprite(`...ll..ll... ..lwwllwwl.. ..lwkllwkl.. ..llllllll.. .glllllllll. .gglkkkkkkl.
      ..ggllllll.. .ooooooooo.. o.glyyyyll.. ..lgyyyyg...`),
    back: ["kwy", "lll"],
    legs: "gl",
  },
];

const standing = sprite("...111111... ...11..11... ...222.222..");
const striding = sprite("..1111111... .211....112. .2......22..");
const passing = sprite("...111111... ..2211.1.... ....222.....");
const leaping = sprite("...1111112.. ..211...22.. ..2.........");
const stepping = sprite("...111111... ...11..22... ...22.......");

const characterFrames = characters.flatMap(({ body, back: [from, to], legs }) => {
  const on = (/** @type {Sprite} */ pose, top = body) => [...top, ...recolor(pose, "12", legs)];
  return [
    on(standing),
    on(standing.slice(1)),
    raised(on(striding), 1),
    on(passing),
    raised(on(mirrored(striding)), 1),
    on(mirrored(passing)),
    on(leaping),
    on(stepping, recolor(body, from, to)),
  ];
});

const things = [
  ...[0, 1, 2, 3].map(glinting),
  recolor(lantern, "123", "tkk"),
  recolor(lantern, "123", "yow"),
  recolor(lantern, "123", "oyw"),
  lever,
  mirrored(recolor(lever, "rm", "lg")),
  sign,
  [...springCap, ...springStalk],
  [...springCap, ...springStalk.slice(3)],
  gate,
  vent,
  pick,
  heart,
  ...feet.map((pair) => [...beetle, ...pair]),
  ...feet.map((pair) => [...urchin, ...pair]),
  roosting,
  raised(wingsUp, 3),
  raised(wingsDown, 2),
].map((rows) => painted(rows));
const flames = [false, true].flatMap((tip) => [0, 1].map((i) => painted(flame(i, tip), false)));
const frames = [
  ...things,
  ...flames,
  ...Array(2 * COLUMNS - things.length - flames.length).fill(painted([])),
  ...characterFrames.map((rows) => painted(rows)),
];

/** An arch, 32 pixels square. @param {number} x @param {number} y @param {boolean} open */
function doorway(x, y, open) {
  const across = Math.abs(x - 15.5);
  const radius = y < 16 ? Math.hypot(across, 16 - y) : across;
  const along = y < 16 ? 16 + 13 * Math.atan2(16 - y, across) : 32 - y;
  if (radius > 16) return -1;
  if (radius > 15 || (radius > 10 && radius <= 11)) return OUTLINE;
  if (radius > 11) return palette[along % 7 < 1 ? "u" : radius > 13.5 ? "s" : "t"];
  if (open) return y > 28 ? palette.l : radius < 5 ? palette.w : radius < 8 ? 0xfff6c8 : palette.y;
  if (Math.abs(y - 19) + across < 3.6) return palette[y < 19 ? "p" : "q"];
  return palette[y === 13 || y === 26 ? "u" : x % 4 === 0 ? "n" : "b"];
}

const doorTop = (frames.length / COLUMNS) * SIDE;
writePng("caverns/art/sprites.png", COLUMNS * SIDE, doorTop + 32, (x, y) => {
  const frame = frames[Math.floor(y / SIDE) * COLUMNS + Math.floor(x / SIDE)];
  const door = x < 64 ? doorway(x % 32, y - doorTop, x >= 32) : -1;
  const color = frame ? frame(x % SIDE, y % SIDE) : door;
  return color < 0 ? 0 : color * 256 + 255;
});
