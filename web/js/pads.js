// Game pads, by the names that SDL's mappings and games' descriptors use. An input is a button,
// such as "a", or half of a stick's direction, such as "-leftx".

/** What each is called, in the order of the web's standard layout. */
const BUTTONS = {
  a: "A",
  b: "B",
  x: "X",
  y: "Y",
  leftshoulder: "LB",
  rightshoulder: "RB",
  lefttrigger: "LT",
  righttrigger: "RT",
  back: "Back",
  start: "Start",
  leftstick: "L3",
  rightstick: "R3",
  dpup: "Pad ↑",
  dpdown: "Pad ↓",
  dpleft: "Pad ←",
  dpright: "Pad →",
  guide: "Guide",
};
const BUTTON_NAMES = Object.keys(BUTTONS);
const AXES = ["leftx", "lefty", "rightx", "righty"];
const INPUTS = [...BUTTON_NAMES, ...AXES.flatMap((axis) => [`-${axis}`, `+${axis}`])];
const DEAD_ZONE = 0.15;

/** How far a stick or a trigger must go to press a button. */
export const PRESS_LEVEL = 0.4;

/** Those that are connected. Some browsers show none to a page on plain HTTP. */
export function connectedPads() {
  return /** @type {Gamepad[]} */ ((navigator.getGamepads?.() ?? []).filter(Boolean));
}

/**
 * Of a descriptor's pad bindings, the inputs that push a control one way.
 * @param {string[]} bindings A whole direction, such as "leftx", pushes both ways.
 * @param {"-" | "+"} way
 */
export function inputsToward(bindings, way) {
  return bindings.flatMap((name) => (AXES.includes(name) ? way + name : way === "+" ? name : []));
}

/**
 * How far an input is pushed, from 0 to 1.
 * @param {Gamepad} pad
 * @param {string} input
 */
export function padLevel(pad, input) {
  const name = input.replace(/^[+-]/, "");
  if (!AXES.includes(name)) return pad.buttons[BUTTON_NAMES.indexOf(name)]?.value ?? 0;
  const tilt = (pad.axes[AXES.indexOf(name)] ?? 0) * (input[0] === "-" ? -1 : 1);
  return Math.max(0, tilt - DEAD_ZONE) / (1 - DEAD_ZONE);
}

/** The inputs that are pressed now, on any pad. */
export function pushedInputs() {
  const pads = connectedPads();
  return INPUTS.filter((input) => pads.some((pad) => padLevel(pad, input) > PRESS_LEVEL));
}

/** @param {string} input */
export function padInputName(input) {
  const [, sign, stick, axis] = input.match(/^([+-])(left|right)([xy])$/) ?? [];
  if (!stick) return Reflect.get(BUTTONS, input.replace("+", "")) ?? input;
  return `${stick === "left" ? "L" : "R"} stick ${(axis === "x" ? "←→" : "↑↓")[Number(sign === "+")]}`;
}
