// Makes the tiles and backdrops of Caverns: node common/games/tools/caverns_scenery.js
import { writeFileSync } from "node:fs";
import { gamePath, writePng } from "./files.js";
import { chance, SIDE, wobble } from "./pixels.js";

const COLUMNS = 16;

/**
 * Each list of colours runs from dark to light.
 * @typedef {object} Theme
 * @property {number[]} rock
 * @property {number[]} cover What lies on floors.
 * @property {number[]} accent
 * @property {number[]} wood
 * @property {number[]} liquid
 * @property {boolean} alive Whether plants grow, or crystals.
 */
/** @typedef {(x: number, y: number, theme: Theme) => number | false} Tile Gives 0xRRGGBB. */

/** @type {Record<string, Theme>} */
const themes = {
  moss: {
    rock: [0x120f16, 0x251d24, 0x42323a, 0x664c47, 0x8f6f58],
    cover: [0x1c4a35, 0x37874a, 0x7fd05a],
    accent: [0x1d7f88, 0x3fd0c0, 0xc4fff0],
    wood: [0x3a2218, 0x8a5530, 0xd09a58],
    liquid: [0x33591c, 0x6fae2a, 0xd4f25a],
    alive: true,
  },
  crystal: {
    rock: [0x0c0c1c, 0x1a1a38, 0x2e2f5e, 0x484d8a, 0x7078b8],
    cover: [0x4a6cb0, 0x8fc0ea, 0xe4f6ff],
    accent: [0x5a35a8, 0x9a6cf0, 0xe2d0ff],
    wood: [0x23283e, 0x5f7296, 0xa9c0dc],
    liquid: [0x4a1c78, 0x9a3fd0, 0xeaa8ff],
    alive: false,
  },
  ember: {
    rock: [0x130a0d, 0x27151a, 0x432529, 0x683833, 0x96523c],
    cover: [0x4c4048, 0x857478, 0xc4b0a8],
    accent: [0xa02c14, 0xf07020, 0xffd070],
    wood: [0x2c1c18, 0x8c6238, 0xdcb060],
    liquid: [0xb8280e, 0xff7418, 0xffe070],
    alive: false,
  },
};

/** A cell's neighbours, clockwise from the top, which is the order of Tiled's Wang ids. */
const around = [0, 1, 2, 3, 4, 5, 6, 7].map((i) => [
  Math.round(Math.sin((i * Math.PI) / 4)),
  Math.round(-Math.cos((i * Math.PI) / 4)),
]);

/** The 47 ways to have rock around a cell, when a corner counts only beside both its edges. */
const shapes = [...Array(256).keys()]
  .map((bits) => around.map((_, i) => (bits >> i) & 1))
  .filter((rock) => rock.every((has, i) => i % 2 === 0 || has <= rock[i - 1] * rock[(i + 1) % 8]));

const cobbles = [
  [3, 3],
  [11, 1],
  [8, 8],
  [15, 9],
  [3, 12],
  [10, 14],
];

/** The centre of the stone that a pixel is on, and how far from a crack the pixel is.
 * @param {number} x @param {number} y */
function stoneAt(x, y) {
  const [first, second] = cobbles
    .flatMap(([cx, cy]) =>
      [[0, 0], ...around].map(([dx, dy]) => {
        const centre = { x: cx + dx * SIDE, y: cy + dy * SIDE };
        return { ...centre, distance: Math.hypot((centre.x - x) * 0.85, centre.y - y) };
      }),
    )
    .sort((a, b) => a.distance - b.distance);
  return { ...first, margin: second.distance - first.distance };
}

/** @param {number[]} rock @returns {Tile} */
function rockTile(rock) {
  /** How far a pixel is from open air. @param {number} x @param {number} y */
  const depth = (x, y) =>
    Math.min(
      ...around.map(([dx, dy], i) => {
        const across = dx ? (dx > 0 ? SIDE - 1 - x : x) : 0;
        const down = dy ? (dy > 0 ? SIDE - 1 - y : y) : 0;
        return rock[i] ? SIDE : Math.hypot(across, down);
      }),
    );
  return (x, y, theme) => {
    const side = Math.min(rock[6] ? SIDE : x, rock[2] ? SIDE : SIDE - 1 - x);
    const end = Math.min(rock[0] ? SIDE : y, rock[4] ? SIDE : SIDE - 1 - y);
    if (side + end < 2) return false;
    const thickness = 3 + Math.floor(3 * chance(x >> 1, 7));
    if (!rock[0] && y < thickness) return theme.cover[y === 0 ? 2 : y < thickness - 1 ? 1 : 0];
    if (!rock[0] && y === thickness) return theme.rock[1];
    const stone = stoneAt(x, y);
    const buried = depth(x, y);
    if (buried < 1 || side + end === 2) return theme.rock[2];
    if (stone.margin < 1 || buried > 13) return theme.rock[buried < 6 ? 1 : 0];
    const lit = y + 0.4 * x < stone.y + 0.4 * stone.x - 1.5 ? 1 : 0;
    return theme.rock[Math.max(0, 3 - Math.floor((buried + 1) / 5) + (buried < 11 ? lit : 0))];
  };
}

/** @type {Tile} */
const buriedStones = (x, y, theme) => {
  const stone = stoneAt(x, y);
  return theme.rock[stone.margin > 1.2 && stone.x === 8 && stone.y === 8 ? 1 : 0];
};

/** @param {number} end -1 for the left one, 1 for the right, or 0. @returns {Tile} */
function plank(end) {
  return (x, y, { wood }) => {
    const inward = end < 0 ? x : end > 0 ? SIDE - 1 - x : SIDE;
    if (y > 4) return inward >= 3 && inward <= 11 - y && wood[0];
    if (inward === 0 && y % 4 === 0) return false;
    if (y === 4 || inward === 0 || (x === 8 && y > 0)) return wood[0];
    return y === 0 || (y === 2 && (x === 6 || x === 10)) ? wood[2] : wood[1];
  };
}

/** @type {Tile} */
const ladder = (x, y, { wood }) => {
  if (x < 2 || x > 13) return false;
  if (x < 4 || x > 11) return wood[x % 2 ? 0 : 1];
  return y % 4 === 1 ? wood[2] : y % 4 === 2 && wood[0];
};

/** @type {Tile} */
const spikes = (x, y) => {
  const fromTip = x - [2, 8, 13][Math.min(2, Math.floor(x / 5.4))];
  const top = x > 5 && x < 11 ? 4 : 6;
  if (y < top || Math.abs(fromTip) > (y - top) / 3.5) return false;
  return y < top + 3 ? 0xff5a64 : fromTip < 0 ? 0xf0f2fa : fromTip === 0 ? 0xb4bcd4 : 0x6c7494;
};

/** Blades or chips, along the floor. @param {number} seed @returns {Tile} */
function tufts(seed) {
  return (x, y, { cover, alive }) => {
    const column = alive ? x : x >> 1;
    const height = chance(column, seed) < 0.5 ? 0 : 1 + chance(seed, column) * (alive ? 5 : 2.5);
    return SIDE - y <= height && cover[SIDE - y > height - 1 ? 2 : 1];
  };
}

/** Toadstools or crystals. @param {number[][]} stalks Each has x, height and lean. @returns {Tile} */
function growth(stalks) {
  return (x, y, { accent, alive }) => {
    for (const [foot, height, lean] of stalks) {
      const up = SIDE - y;
      const across = x - Math.round(foot + (alive ? 0 : lean * up));
      const below = height - up;
      const reach = alive ? (below < 3 ? below + (height > 6 ? 1 : 0) : 0) : Math.min(below, 2);
      if (below < 0 || Math.abs(across) > reach) continue;
      if (alive) return accent[below > 2 ? 0 : below === 0 || across === -1 ? 2 : 1];
      return accent[across > 0 ? 0 : across === 0 || below < 2 ? 2 : 1];
    }
    return false;
  };
}

/** @type {Tile} */
const stalactites = (x, y, { rock }) => {
  const [tip, length] = x < 9 ? [4, 14] : [12, 8];
  return Math.abs(x - tip) <= (length - y) / 3.6 && rock[x < tip ? 3 : x === tip ? 2 : 1];
};

/** @type {Tile} */
const strands = (x, y, { cover, alive }) => {
  const sway = alive ? (y >> 2) % 2 : 0;
  const length = [0, 0, 9, 0, 0, 0, 0, 15, 0, 0, 0, 5, 0, 11][x - sway] ?? 0;
  return y < length && cover[y % 4 === 2 || y === length - 1 ? 1 : 0];
};

/** @param {number} frame @returns {Tile} */
function liquid(frame) {
  return (x, y, theme) => {
    const below = y - Math.round(4 + Math.sin(((x + 4 * frame) * Math.PI) / 8));
    const bubble = chance(x, (y + 4 * frame) % SIDE) < 0.04;
    return below >= 0 && theme.liquid[below < 2 || bubble ? 2 : below < 6 + ((x + y) % 2) ? 1 : 0];
  };
}

// The flags are those of caverns.h.
const harmful = '<properties><property name="terrain" type="int" value="4"/></properties>';
const climbable = '<properties><property name="terrain" type="int" value="8"/></properties>';
const frames = [60, 61, 62, 63].map((id) => `<frame tileid="${id}" duration="180"/>`);

/** @type {{draw: Tile, class?: string, xml?: string}[]} */
const tiles = [
  ...shapes.map((rock) => ({ draw: rockTile(rock), class: "solid" })),
  { draw: buriedStones, class: "solid" },
  ...[-1, 0, 1].map((end) => ({ draw: plank(end), class: "one_way" })),
  { draw: ladder, xml: climbable },
  { draw: (...at) => ladder(...at) || plank(0)(...at), class: "one_way", xml: climbable },
  { draw: spikes, xml: harmful },
  { draw: tufts(1) },
  { draw: tufts(2) },
  { draw: growth([[8, 6, 0.2]]) },
  {
    draw: growth([
      [7, 12, 0],
      [4, 6, -0.4],
      [11, 7, 0.35],
    ]),
  },
  { draw: stalactites },
  { draw: strands },
  { draw: liquid(0), xml: `${harmful}<animation>${frames.join("")}</animation>` },
  ...[1, 2, 3].map((frame) => ({ draw: liquid(frame) })),
];

const width = COLUMNS * SIDE;
const height = (tiles.length / COLUMNS) * SIDE;
for (const [name, theme] of Object.entries(themes)) {
  writePng(`caverns/art/${name}.png`, width, height, (x, y) => {
    const { draw } = tiles[Math.floor(y / SIDE) * COLUMNS + Math.floor(x / SIDE)];
    const color = draw(x % SIDE, y % SIDE, theme);
    return color === false ? 0 : color * 256 + 255;
  });
}

const described = tiles.map((tile, id) => {
  const type = tile.class ? ` type="${tile.class}"` : "";
  return type || tile.xml ? ` <tile id="${id}"${type}>${tile.xml ?? ""}</tile>\n` : "";
});
const brush = shapes.map((rock, id) => `   <wangtile tileid="${id}" wangid="${rock}"/>\n`);
writeFileSync(
  gamePath("caverns/levels/rock.tsx"),
  `<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="rock" tilewidth="${SIDE}" tileheight="${SIDE}" columns="${COLUMNS}">
 <image source="../art/moss.png" width="${width}" height="${height}"/>
${described.join("")} <wangsets>
  <wangset name="Rock" type="mixed" tile="-1">
   <wangcolor name="Rock" color="#7fd05a" tile="-1" probability="1"/>
${brush.join("")}  </wangset>
 </wangsets>
</tileset>
`,
);

/** The backdrops are grey, and each level tints them. @param {number} level From 0 to 255. */
const grey = (level) => level * 0x01010100 + 255;

/** Shelves of rock that repeat both ways, with spires above and below, some of which meet.
 * @param {number} x @param {number} y @param {number} across @param {number} down
 * @param {number} seed @returns {number} How far inside the rock the pixel is; negative outside. */
function cave(x, y, across, down, seed) {
  const fromShelf = Math.min(y, down - y) + 7 * wobble(x / across, seed + (y < down / 2 ? 0 : 50));
  let inside = down / 12 - fromShelf;
  for (let i = 0; i < 7; i++) {
    const key = y < down / 2 || i === 0 ? seed : seed + 1;
    const centre = ((i + 0.7 * chance(i, key)) * across) / 7 + 2 * wobble(y / down, i);
    const away = Math.abs(((x - centre + 1.5 * across) % across) - across / 2);
    const reach = fromShelf / (down * (i === 0 ? 0.5 : 0.2 + 0.22 * chance(key, i)));
    const flare = Math.max(0, 1 - reach) ** 1.5;
    if (i === 0 || reach < 1) inside = Math.max(inside, (i === 0 ? 6 : 0) + 22 * flare - away);
  }
  return inside;
}

writePng("caverns/art/far.png", 256, 192, (x, y) => {
  if (cave(x, y, 256, 192, 3) > 0) return grey(140);
  if (cave((x + 90) % 256, (y + 14) % 192, 256, 192, 11) > -3) return grey(180);
  return grey(Math.abs(y - 90) + 6 * ((x + y) % 2) < 28 ? 232 : 212);
});
writePng("caverns/art/near.png", 400, 288, (x, y) => {
  if (cave(x, y, 400, 288, 21) <= 0) return 0;
  return grey(cave(x - 2, Math.max(0, y - 2), 400, 288, 21) <= 0 ? 125 : 92);
});
writePng("caverns/art/glow.png", 48, 48, (x, y) => {
  const bands = Math.ceil(4 * (1 - Math.hypot(x - 23.5, y - 23.5) / 24));
  return bands > 0 ? 0xffffff00 + [0, 30, 75, 150, 255][bands] : 0;
});
