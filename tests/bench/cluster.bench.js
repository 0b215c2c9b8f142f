// One host, NATS and two web nodes on loopback: how far behind a web node's spectator is, what the
// audience costs the host, what a live match costs the others, and how fast a new node catches up.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startNats, startNode, streamSubjects } from "../cluster/nodes.js";
import { download, matchWhen, sqlite, watch } from "../server/fixtures.js";
import { startBots } from "../support/bots.js";
import { build, launch, scratch, until } from "../support/programs.js";
import { cpuSeconds, readMetrics } from "./measure.js";

const SECONDS = 8;
const MATCHES = 100;
const AUDIENCES = [0, 2000, 10000];
const ARCHIVED = 20000;
const TICK_MS = 1000 / 60;

/** Each message that a spectator gets, as its tick and when it came. */
async function timeSpectator(node, id) {
  const spectator = await watch(node, id);
  if (!spectator.ticks) throw new Error(`a spectator was refused with ${spectator.statusCode}`);
  const arrivals = [];
  spectator.socket.on("data", () => {
    arrivals.push({ tick: spectator.ticks.at(-1), at: performance.now() });
  });
  return () => {
    spectator.socket.destroy();
    return arrivals;
  };
}

/**
 * How old a spectator's newest tick is just before each message, which is as old as it gets. The
 * clock is the promptest delivery to a spectator on the host itself.
 */
function describeLag(arrivals, onHost) {
  const tickZero = Math.min(...onHost.map(({ tick, at }) => at - tick * TICK_MS));
  const lags = arrivals.slice(1).map(({ at }, i) => at - tickZero - arrivals[i].tick * TICK_MS);
  lags.sort((a, b) => a - b);
  return `${lags[lags.length >> 1].toFixed(0)} ms (median), ${lags.at(-1).toFixed(0)} ms (worst)`;
}

/** They skip the match's past, or the time would go on sending each of them that. */
async function gather(node, id, count) {
  const path = `/api/matches/${id}/live?from=${(await download(node, id)).length}`;
  const crowd = launch(join(build, "tests/server/crowd"), [node.port, path, count]);
  await until("the crowd", () => {
    if (crowd.status !== undefined) throw new Error(crowd.stderr);
    return crowd.stdout;
  });
  return crowd;
}

async function measureLive() {
  const nats = await startNats({ args: ["-js", "-m", -1] });
  const monitor = `http://${nats.stderr.match(/http monitor on (\S+)/)[1]}/varz`;
  const bytesIn = async () => (await (await fetch(monitor)).json()).in_bytes;
  const nodes = await Promise.all(["host", "web", "web"].map((role) => startNode(nats.url, role)));
  const [host, ...webs] = nodes;
  const cpuMsOver = async (seconds) => {
    const spent = () => [host, webs[0], nats].map(({ child }) => cpuSeconds(child.pid));
    const before = spent();
    await sleep(seconds * 1000);
    return spent().map((cpu, i) => ((cpu - before[i]) / seconds) * 1000);
  };
  const [idleHost, idleWeb] = await cpuMsOver(2);
  const bots = startBots(
    host.address,
    `arena --players 4 --matches ${MATCHES} --option seconds=600`,
  );
  const id = await bots.match();
  await until("all matches", async () => (await readMetrics(host)).matches === MATCHES);
  for (const web of webs) await matchWhen(web, id, ({ ticks }) => ticks > 120);

  console.log(`A host with ${MATCHES} matches of 4 players, and two web nodes`);
  for (const audience of AUDIENCES) {
    const crowds = audience
      ? await Promise.all(webs.map((web) => gather(web, id, audience / 2)))
      : [];
    const settled = (await host.json(`/api/matches/${id}`)).ticks + 60;
    const latest = await watch(webs[0], id);
    await until("the crowd to be served", () => latest.ticks.at(-1) > settled);
    latest.socket.destroy();
    const timers = await Promise.all([host, webs[0]].map((node) => timeSpectator(node, id)));
    const bytesBefore = await bytesIn();
    const [ofHost, ofWeb, ofNats] = await cpuMsOver(SECONDS);
    const bytes = ((await bytesIn()) - bytesBefore) / SECONDS / MATCHES;
    const [onHost, onWeb] = timers.map((finish) => finish());
    const { web_spectators } = await readMetrics(webs[0]);
    if (web_spectators < audience / 2) throw new Error("spectators were dropped");
    await Promise.all(crowds.map((crowd) => crowd.stop()));

    console.log(`  ${audience} spectators on the web nodes`);
    console.log(`    behind, on a web node: ${describeLag(onWeb, onHost)}`);
    console.log(`    behind, on the host:   ${describeLag(onHost, onHost)}`);
    console.log(
      `    CPU ms a second: host ${ofHost.toFixed(1)}, each web node ${ofWeb.toFixed(1)}, ` +
        `NATS ${ofNats.toFixed(1)}`,
    );
    if (audience) continue;
    console.log(
      `    host: ${((ofHost - idleHost) / MATCHES / 4).toFixed(3)} CPU ms a player-second`,
    );
    console.log(`    web node: ${((ofWeb - idleWeb) / MATCHES).toFixed(3)} CPU ms a match-second`);
    console.log(`    into NATS: ${bytes.toFixed(0)} bytes a match-second`);
  }
  await bots.stop();
  await Promise.all([...nodes, nats].map((each) => each.stop()));
}

async function measureCatchingUp() {
  const [nats, folder] = [await startNats(), scratch()];
  execFileSync(join(build, "tests/server/populate"), [folder, `${ARCHIVED}`]);
  const database = join(folder, "server.db");
  const last = await sqlite(database, "SELECT id FROM matches ORDER BY key DESC LIMIT 1");
  const rate = (start) => ((ARCHIVED / (performance.now() - start)) * 1000).toFixed(0);
  let start = performance.now();
  const host = await startNode(nats.url, "host", { args: ["--db", database] });
  await until(
    "the stream",
    async () => (await streamSubjects(nats, `reprise.archive.item.match.${last}`)).length,
  );
  console.log(`${ARCHIVED} ended matches\n  a host publishes ${rate(start)} a second`);
  start = performance.now();
  const web = await startNode(nats.url, "web");
  console.log(`  a new web node takes in ${rate(start)} a second`);
  if (!(await web.json(`/api/matches/${last}`)).id) throw new Error("it had not caught up");
  await Promise.all([host, web, nats].map((each) => each.stop()));
}

await measureLive();
await measureCatchingUp();
