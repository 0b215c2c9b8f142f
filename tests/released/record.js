// Stores what users of this release will have, in a new folder that every later one must open:
//
//     ./dev build && node tests/released/record.js 1.1
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { download, matchWhen, simulate, upload } from "../server/fixtures.js";
import { startBots } from "../support/bots.js";
import { output, scratch, source, start, startServer, succeed } from "../support/programs.js";
import { todaysBeacon } from "./releases.js";

const folder = join(source, "tests/released", process.argv[2]);
if (existsSync(join(folder, "server.db.gz"))) throw new Error(`${folder} is recorded already`);
mkdirSync(folder, { recursive: true });
const keep = (name, contents) => writeFileSync(join(folder, name), contents);

const home = scratch();
const server = await startServer({ home, args: todaysBeacon });
const admin = (...args) => succeed(start("reprise-server", args, { home }).exited);
const bots = (words) => startBots(server.address, [...words.split(" "), ...todaysBeacon], { home });

async function play(words) {
  const running = bots(words);
  await running.summary();
  const id = await running.match();
  await matchWhen(server, id, ({ status }) => status !== "live");
  return id;
}

const climb = await simulate("heights", "--mode", "fixed", "--ticks", 1500);
writeFileSync(join(home, "climb.txt"), await output("inputs", climb.path));
writeFileSync(join(home, "flash.txt"), "5 flash sweep=2 aim=3,1\n9\n40 flash\n44\n");
const online = {
  heights: await play("heights --mode fixed --names ada --inputs climb.txt"),
  caverns: await play("caverns --players 2 --names Zoë,花子"),
  lines: await play("lines --mode duel --option seconds=30 --names ada,bo"),
  beacon: await play("beacon --names ada,bo --inputs flash.txt --option shore=north,south"),
};
for (const [game, id] of Object.entries(online)) keep(`${game}.rpl`, await download(server, id));

const unlisted = [
  await play("beacon --private --names ada --option seconds=600 --seconds 3"),
  (await upload(server, (await simulate("lines", "--ticks", 900)).bytes)).body.id,
];
await admin("import", (await simulate("caverns", "--players", 4)).path);
await admin("ban", "mallory");

const stranded = bots("beacon --names ada --option seconds=600");
const live = await stranded.match();
await matchWhen(server, live, ({ ticks }) => ticks > 60);

const { matches } = await server.json("/api/matches");
const ended = [...matches.map(({ id }) => id).filter((id) => id !== live), ...unlisted];
const answers = { live, matches: [], leaderboards: {} };
for (const id of ended) answers.matches.push(await server.json(`/api/matches/${id}`));
for (const query of ["game=heights&mode=fixed", "game=beacon"]) {
  answers.leaderboards[query] = (await server.json(`/api/leaderboard?${query}`)).entries;
}
await server.stop();
await stranded.stop("SIGKILL");

keep("answers.json", `${JSON.stringify(answers, null, 2)}\n`);
keep("server.db.gz", gzipSync(readFileSync(join(home, "reprise/server.db"))));
copyFileSync(join(home, "reprise/player.key"), join(folder, "owner.key"));
copyFileSync(
  join(home, `reprise/servers/127.0.0.1_${server.port}.key`),
  join(folder, "server.key"),
);
execFileSync("tar", [
  ...["--create", "--gzip", "--owner=0", "--group=0", "--file", join(folder, "headers.tar.gz")],
  ...["--directory", join(source, "common/include"), "reprise"],
]);
