// Runs `reprise bots` and reads what it prints.
import assert from "node:assert/strict";
import { start, testGames, until } from "./programs.js";

/**
 * Starts `reprise bots` with these words, as an array or with spaces between them. `match()` is its
 * first match's id, and `summary()` its last line.
 */
export function startBots(address, words, options) {
  const list = Array.isArray(words) ? words : words.split(" ");
  const args = ["bots", ...list, "--server", address, "--games", testGames, "--json"];
  const bots = start(options?.program ?? "reprise", args, options);
  const lines = () =>
    bots.stdout
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  bots.match = () =>
    until("a match to start", () => {
      assert.ok(!bots.status, bots.stderr);
      return lines()[0]?.match;
    });
  bots.summary = async () => {
    await bots.exited;
    assert.equal(bots.status, 0, bots.stderr);
    return lines().at(-1);
  };
  return bots;
}
