// A room in which two bots play match after match.
import { start, testGames, until } from "../support/programs.js";
import { databaseOf, sqlite, tally } from "./fixtures.js";

/**
 * Has Ann and Bob play until test `t` ends. Gives their process, with the room's `code` and caster
 * `secret`, and `ids()` for its matches so far.
 */
export async function playSeries(t, server, flags = "", game = "tally --option ticks=60") {
  const words = `bots ${game} --players 2 --names Ann,Bob --seconds 3600 ${flags}`;
  const where = ["--server", server.address, "--games", testGames, ...tally()];
  const bots = start("reprise", [...words.trim().split(" "), ...where], { home: server.home });
  t.after(() => bots.stop("SIGKILL"));
  const played = () => [...bots.stdout.matchAll(/match (\w+) in room (\w+)\n/g)];
  const [, , code] = await until("a match", () => {
    if (bots.status) throw new Error(bots.stderr);
    return played()[0];
  });
  // Bots do not print the secret, so it is read from the stored room.
  const sql = `SELECT hex(bytes) FROM rooms WHERE code = '${code}'`;
  const stored = await until("the room", () => sqlite(databaseOf(server.home), sql));
  const [secret] = Buffer.from(stored, "hex")
    .toString("latin1")
    .match(/[0-9a-z]{26}/);
  const ids = () => [...new Set(played().map(([, id]) => id))];
  const untilMatch = (number) => until(`match ${number}`, () => ids()[number - 1]);
  return Object.assign(bots, { code, secret, ids, untilMatch });
}
