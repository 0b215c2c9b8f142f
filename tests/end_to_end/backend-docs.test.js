// Runs the commands of docs/events.md and docs/tickets.md.
import assert from "node:assert/strict";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Terminal } from "../sdk/projects.js";
import { ticketEnv } from "../server/backend.js";
import { matchWhen, play, serve, taps } from "../server/fixtures.js";
import { startReceiver } from "../server/receiver.js";
import { build, launch, scratch, source, succeed, until } from "../support/programs.js";

function blocksOf(page, language) {
  const text = readFileSync(join(source, "docs", page), "utf8");
  return [...text.matchAll(RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, "gs"))].map(
    ([, code]) => code,
  );
}

/** The page's commands, with each block that begins as a key of `own` replaced by its value. */
function commandsOf(page, own) {
  const blocks = blocksOf(page, "sh");
  for (const [start, replacement] of Object.entries(own)) {
    const index = blocks.findIndex((code) => code.startsWith(start));
    assert.ok(index >= 0, start);
    blocks[index] = replacement;
  }
  return blocks.join("\n");
}

test("an event of eight runs to its end through a crash, and a receiver that was down gets every result", async (t) => {
  const receiver = await startReceiver(t);
  const terminal = new Terminal(build);
  const options = {
    home: terminal.env.XDG_DATA_HOME,
    env: receiver.env,
    args: [...receiver.args, "--max-per-address", 0],
  };
  let server = await serve(t, options);
  const rules = { game: "tally", options: { ticks: 60 }, best_of: 3, delay: 1 };
  const commands = commandsOf("events.md", {
    SITE: `SITE=${server.url} RULES='${JSON.stringify(rules)}'`,
  });
  // In a group of its own, so that a failure leaves none of its loops running.
  const organiser = launch("bash", ["-c", commands], { env: terminal.env, detached: true });
  t.after(() => organiser.status === undefined && process.kill(-organiser.child.pid, "SIGKILL"));

  // Of any two, the earlier in the alphabet taps more. They all share one computer.
  const home = scratch();
  const links = () => [...organiser.stderr.matchAll(/^(\w+) v (\w+): .*\/rooms\/(\w+)\n/gm)];
  const sitDown = ([, one, other, code], more = "") => {
    const players = `--players 2 --names ${[one, other].sort()}`;
    const scripts = `--inputs ${taps(10, 25, 40, 55)} --inputs ${taps()}`;
    return play(t, server, `tally --join ${code} ${players} ${scripts}${more}`, { home });
  };
  const playOut = (link) => sitDown(link, " --seconds 600");
  await until("the first round", () => links().length === 4);
  const firsts = await Promise.all(links().map((link) => sitDown(link).summary()));
  await receiver.take("match.ended", firsts[0].finished[0].id);

  receiver.goDown();
  const series = [playOut(links()[0])];
  await matchWhen(server, await series[0].match(), () => true);
  await server.stop("SIGKILL");
  server = await serve(t, { ...options, port: server.port });
  series.push(...links().slice(1, 4).map(playOut));
  await Promise.all(series.map((bots) => bots.summary()));
  receiver.comeBack();
  const isOver = () => {
    series.push(...links().slice(series.length).map(playOut));
    return organiser.status !== undefined;
  };
  await until("the final", isOver, 180);

  const printed = await succeed(organiser.exited);
  const { standings } = await server.json("/api/events/Spring Cup");
  assert.deepEqual(
    standings.map((row) => row.series_won),
    [3, 2, 1, 1, 0, 0, 0, 0],
  );
  assert.match(printed, /"caster_url": "http.*caster=/);
  assert.match(
    printed,
    RegExp(`\\nThe winner is ${standings[0].name}\\n1\\. ${standings[0].name} `),
  );
  for (const [, , , code] of links()) {
    const { matches } = await server.json(`/api/matches?room=${code}`);
    const hasWon = (player) => player.place === 1 && !player.left;
    const decided = matches.filter(({ players }) => players.filter(hasWon).length === 1);
    assert.ok(matches[0].series_over && matches.length >= 2);
    assert.equal(
      matches[0].players[0].series_wins + matches[0].players[1].series_wins,
      decided.length,
    );
    for (const match of matches) {
      const { room, match: delivered } = await receiver.take("match.ended", match.id);
      assert.deepEqual([room, delivered], [code, match]);
    }
  }
});

test("a studio signs tickets, seats their players and reads the result", async (t) => {
  const terminal = new Terminal(build);
  Object.assign(terminal.env, ticketEnv);
  const flags = blocksOf("tickets.md", "sh")[1].trim().split(" ").slice(1);
  const server = await serve(t, { home: terminal.env.XDG_DATA_HOME, env: ticketEnv, args: flags });
  writeFileSync(join(terminal.cwd, "ticket.mjs"), blocksOf("tickets.md", "js")[0]);
  symlinkSync(join(source, "tests/node_modules"), join(terminal.cwd, "node_modules"));
  const own = { export: "set -e", "reprise-server --": "", SERVER: `SERVER=${server.address}` };
  const printed = await succeed(terminal.start(commandsOf("tickets.md", own)).exited);
  assert.match(printed, /\nAda: place \d\nBen: place \d\n$/);
});
