// The addresses at which a room is made or found. room-page.js reads them.

/**
 * @param {"quick" | "new"} how Any open room of the kind, or one to invite friends to.
 * @param {string} game
 * @param {Record<string, string>} choices A `mode`, and match `options` as numbers with commas.
 */
export function roomPath(how, game, choices = {}) {
  return `rooms/${how}?${new URLSearchParams({ game, ...choices })}`;
}
