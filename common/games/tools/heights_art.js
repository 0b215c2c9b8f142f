// Makes the pictures of Heights: node common/games/tools/heights_art.js
// The order of the sheet's frames is that of heights/draw_parts.h. What is white or grey is tinted.
import { writePng } from "./files.js";
import { chance, OUTLINE, painted, raised, SIDE, sprite, wobble } from "./pixels.js";

const TOWER = 250;
const NOTHING = -1;

/**
 * @param {string} name @param {number} width @param {number} height
 * @param {(x: number, y: number) => number} colorAt 0xRRGGBB, or NOTHING.
 */
function write(name, width, height, colorAt) {
  writePng(`heights/art/${name}.png`, width, height, (x, y) => {
    const color = colorAt(x, y);
    return color === NOTHING ? 0 : color * 256 + 255;
  });
}

/** @param {number[]} colors From dark to light. @param {number} level */
const shade = (colors, level) =>
  colors[Math.max(0, Math.min(colors.length - 1, Math.round(level)))];

/** How much lighter than its wall a pixel of brickwork is.
 * @param {number} x @param {number} y @param {number} width @param {number} height */
function brickwork(x, y, width, height) {
  const row = Math.floor(y / height);
  const along = x + (row % 2) * Math.floor(width / 2);
  if (y % height === height - 1 || along % width === 0) return -1;
  const kind = chance(Math.floor(along / width), row);
  const lit = y % height === 0 && chance(x >> 2, y) < 0.7;
  return (kind < 0.12 ? -0.6 : kind > 0.8 ? 0.6 : 0) + (lit ? 0.9 : 0);
}

// The far wall. Its windows are holes, and draw_backdrop.c lights its torches.

const stone = [0x120e1a, 0x181322, 0x1f192b, 0x272035, 0x312841, 0x3f3352, 0x524366];
const litStone = [0x1d131c, 0x291a23, 0x35222a, 0x432b31, 0x563738, 0x6e4740, 0x8a5a48];
const cloth = [0x2a1020, 0x3f1628, 0x561d30, 0x7a5530];
const windows = [
  { x: 54.5, top: 26, bottom: 92, radius: 13 },
  { x: 194.5, top: 26, bottom: 92, radius: 13 },
  { x: 124.5, top: 140, bottom: 218, radius: 21 },
];
const torches = [
  [124.5, 56],
  [74.5, 181],
  [174.5, 181],
];

/** @param {number} x @param {number} y @returns {number | undefined} */
function windowAt(x, y) {
  for (const { x: middle, top, bottom, radius } of windows) {
    const [across, rise] = [Math.abs(x - middle), Math.max(0, top + radius - y)];
    const outside = Math.hypot(across, rise) - radius;
    if (y >= bottom && y < bottom + 4 && across < radius + 6)
      return stone[[6, 5, 4, 0][y - bottom]];
    if (y >= bottom || outside > 4) continue;
    const isBar = Math.abs(across - (radius > 15 ? 7 : 0)) < 1 || (y - top - radius) % 26 === 0;
    if (outside < 0) return isBar ? stone[0] : NOTHING;
    const along = rise ? Math.round(radius * Math.atan2(rise, across)) : y - top - radius;
    return stone[outside < 1 ? 6 : along % 7 === 0 ? 2 : outside < 3 ? 5 : 4];
  }
}

/** @param {number} x @param {number} y @returns {number | undefined} */
function bannerAt(x, y) {
  const [across, down] = [Math.abs(Math.abs(x - 124.5) - 92), y - 140];
  if (down === -1 && across < 13) return stone[5];
  const hem = 56 + across - down;
  if (down < 0 || across > 10 || hem < 0) return;
  const isEmblem = Math.abs(across + 0.6 * Math.abs(down - 26) - 5.5) < 1.2;
  return cloth[across > 9 || down < 2 ? 0 : isEmblem || hem < 2 ? 3 : across > 7 ? 1 : 2];
}

write("wall", TOWER, TOWER, (x, y) => {
  const course = y % 125;
  if (course < 6) return stone[[5, 4, 4, x % 8 < 4 ? 3 : 0, x % 8 < 4 ? 2 : 0, 0][course]];
  const fromTorch = Math.min(...torches.map(([atX, atY]) => Math.hypot(x - atX, y - atY)));
  const glow = Math.max(0, 3 - Math.floor((fromTorch + 2 * ((x + y) % 2)) / 8));
  const shadow = Math.min(x, TOWER - 1 - x) + 3 * ((x + y) % 2) < 10 ? 1 : 0;
  const level = 2 + brickwork(x, y, 18, 10) - shadow + Math.max(0, glow - 1);
  return windowAt(x, y) ?? bannerAt(x, y) ?? shade(glow ? litStone : stone, level);
});

// The right-hand wall, which is mirrored for the left.

const sandstone = [0x241a24, 0x4a3540, 0x6b4c50, 0x8c675e, 0xb08870, 0xd8b48c];
const ivy = [0x1c4a35, 0x37874a, 0x7fd05a];
write("pier", 26, 120, (x, y) => {
  const edge = Math.floor(y / 12) % 2 ? 20 : 23;
  const fromVine = Math.abs(x - 15 - 5 * wobble(y / 120, 4));
  if (y > 30 && y < 92 && fromVine < 5 * chance(x >> 1, y >> 1) * Math.sin((y - 30) / 20)) {
    return shade(ivy, 2.4 * chance(y >> 1, x >> 1) - (y % 2));
  }
  if (x > edge) return NOTHING;
  if (x === edge || x === 0) return OUTLINE;
  const light = x < 3 ? 1 : x > edge - 4 ? -0.8 : 0;
  return shade(sandstone, 2.4 + 1.6 * brickwork(x + 5, y, 19, 12) + light);
});

const soil = [0x120f16, 0x1c1620, 0x292030, 0x42323a];
write("ground", TOWER, 56, (x, y) => {
  const blades = chance(x, 1) < 0.4 ? Math.ceil(3 * chance(x, 2)) : 0;
  const [depth, turf] = [y - 3, 3 + Math.floor(3 * chance(x >> 1, 3))];
  if (depth < -blades) return NOTHING;
  if (depth < turf) return ivy[depth < 1 ? 2 : depth < turf - 1 ? 1 : 0];
  const isPebble = chance(x >> 2, y >> 1) < 0.03;
  return shade(soil, depth === turf ? 0 : (depth + 2 * ((x + y) % 2) < 12 ? 2 : 1) + +isPebble);
});

// A platform of any width is the left part of this, and then its last columns.
const greys = [OUTLINE, 0x6a6484, 0x9c98ac, 0xcfcdd6, 0xffffff];
write("slab", TOWER, 7, (x, y) => {
  const inward = Math.min(x, TOWER - 1 - x);
  if (inward === 0 && y % 6 === 0) return NOTHING;
  if (inward === 0 || y === 6) return OUTLINE;
  return greys[y < 2 ? 4 : x % 12 === 0 ? 1 : y === 5 ? 1 : y === 4 || x % 12 === 11 ? 2 : 3];
});

// Twice the tower's width, so that any stretch of that width can be shown.
const fire = [0xffe070, 0xff9a2e, 0xff7418, 0xe84a14, 0xb8280e];
write("fire", 2 * TOWER, 10, (x, y) => {
  const depth = y - 3 - 2.2 * wobble((2 * x) / TOWER, 8);
  return depth < 0 ? NOTHING : shade(fire, depth / 1.6 - +(chance(x % TOWER, y) < 0.06) * 3);
});

// The sky.

write("hills", 2 * TOWER, 110, (x, y) => {
  const ridge = (/** @type {number} */ seed) => wobble(x / (2 * TOWER), seed);
  const pine = Math.abs((x % 10) - 5) * 2.4 - 9 * chance(Math.floor(x / 10));
  if (y > 84 + 7 * ridge(5) + pine) return 0x221a38;
  if (y > 58 + 16 * ridge(2)) return 0x4a3060;
  return y > 28 + 26 * ridge(9) ? 0x86486e : NOTHING;
});

const puffs = [
  [12, 19, 8],
  [25, 15, 11],
  [40, 13, 12],
  [54, 18, 9],
  [64, 21, 6],
];
write("cloud", 72, 22, (x, y) => {
  const inside = (/** @type {number} */ lift) =>
    puffs.some(([atX, atY, radius]) => Math.hypot((x - atX) * 0.85, y - lift - atY) < radius);
  return !inside(0) ? NOTHING : y > 19 ? 0xb8b0d0 : inside(2) ? 0xdcd6ea : 0xffffff;
});

write("moon", 30, 30, (x, y) => {
  const from = (/** @type {number} */ atX, /** @type {number} */ atY) =>
    Math.hypot(x - atX, y - atY);
  if (from(14.5, 14.5) > 14.5) return NOTHING;
  const isCrater = from(9, 10) < 3 || from(19, 18) < 4 || from(11, 21) < 1.6 || from(19, 7) < 1.6;
  return isCrater || from(12, 12) > 15 ? 0xe0cfb0 : 0xfff4d8;
});

// The sheet.

const hood = sprite(`.ww......ww. .wtwwwwwwtw. swwwwwwwwwww swwwwwwwwwww swwwwwwwwwww swwwwwwwwwww
  swwwwwwwwwww sswwwwwwwwws .sssssssssst .wswwwwwwsw. ..sswwwwss..`);
const legs = [
  "...ss..ss... ...tt..tt...",
  ".tss....sst. ..........t.",
  "...tss.s.... .....ttt....",
  "..ss....ss.. ..tt..tt....",
  "....s.sst... ....ttt.....",
  "..tss..sst.. ............",
  ".ss......ss. tt........tt",
];
const faces = ["...ffkffkff. ...ffkffkff.", "...ffffffff. ...fkkffkkf."].map((eyes) =>
  raised(sprite(`....ffffff.. ${eyes} ....pffffp..`), 6),
);
const flames = [
  "...o... ..oo... ..oyo.. .oyyo.. .oywyo. .oywyo.",
  "....o.. ...o... ..oyo.. ..oyyo. .oywyo. .oywyo.",
  "....... ..o.o.. ..ooo.. .oyyyo. .oywyo. .oywyo.",
];
const holder = "uttttuu .uuuuu. ...b... ...b... ..unu.. ...n...";
const bracket = sprite("tttttt .uttu. .uttu. ..uu..");
const chevron = sprite(`......ww...... .....wwww..... ....wwwwww.... ...www..www... ..www....www..
  .www......www. www........www`);
const figures = `.wwww. ww..ww ww..ww ww..ww ww..ww ss..ss ss..ss .ssss.
  ..ww.. .www.. ..ww.. ..ww.. ..ww.. ..ss.. ..ss.. .ssss.
  .wwww. ww..ww ....ww ...ww. ..ww.. .ss... ss.... ssssss
  .wwww. ww..ww ....ww ..www. ....ww ....ss ss..ss .ssss.
  ...ww. ..www. .wwww. ww.ww. ww.ww. ssssss ...ss. ...ss.
  wwwwww ww.... ww.... wwwww. ....ww ....ss ss..ss .ssss.
  .wwww. ww..ww ww.... wwwww. ww..ww ss..ss ss..ss .ssss.
  wwwwww ....ww ...ww. ...ww. ..ww.. ..ss.. ..ss.. ..ss..
  .wwww. ww..ww ww..ww .wwww. ww..ww ss..ss ss..ss .ssss.
  .wwww. ww..ww ww..ww ww..ww .wwwww ....ss ss..ss .ssss.
  ww..ww .wwww. ..ww.. .ssss. ss..ss ......`.split("\n");

const frames = [
  ...figures.map((figure) => painted(raised(sprite(figure), 4))),
  ...legs.map((pair) => painted(raised([...hood, ...sprite(pair)], 1))),
  ...faces.map((face) => painted(raised(face, 1))),
  ...flames.map((flame) => painted(raised(sprite(`${flame} ${holder}`), 1), false)),
  painted(raised(bracket, 6)),
  painted(raised(chevron, 4), false),
];
write("sprites", frames.length * SIDE, SIDE, (x, y) => frames[Math.floor(x / SIDE)](x % SIDE, y));
