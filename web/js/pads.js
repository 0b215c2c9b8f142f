// Game pads, by the names that SDL's mappings and games' descriptors use.

/** In the order of the web's standard layout. */
const BUTTONS = [
  ...["a", "b", "x", "y", "leftshoulder", "rightshoulder", "lefttrigger", "righttrigger"],
  ...["back", "start", "leftstick", "rightstick", "dpup", "dpdown", "dpleft", "dpright", "guide"],
];
const AXES = ["leftx", "lefty", "rightx", "righty"];
const DEAD_ZONE = 0.15;

/** Those that are connected. Some browsers show none to a page on plain HTTP. */
export function connectedPads() {
  return /** @type {Gamepad[]} */ ((navigator.getGamepads?.() ?? []).filter(Boolean));
}

/**
 * How far an input is pushed: from 0 to 1, or for a whole stick direction from -1.
 * @param {Gamepad} pad
 * @param {string} input Such as "a", "leftx" or "-leftx".
 */
export function padLevel(pad, input) {
  const name = input.replace(/^[+-]/, "");
  if (!AXES.includes(name)) return pad.buttons[BUTTONS.indexOf(name)]?.value ?? 0;
  const tilt = pad.axes[AXES.indexOf(name)] ?? 0;
  const level = (Math.sign(tilt) * Math.max(0, Math.abs(tilt) - DEAD_ZONE)) / (1 - DEAD_ZONE);
  return name === input ? level : Math.max(0, input[0] === "-" ? -level : level);
}
