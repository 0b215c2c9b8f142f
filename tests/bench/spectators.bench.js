// WebSocket spectators of one match. Beside them, nginx with nchan and a bare loop of writes each
// send 40 bytes at the same rate.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { matchWhen } from "../server/fixtures.js";
import { freePort, startNginx } from "../server/nginx.js";
import { startBots } from "../support/bots.js";
import { build, launch, startServer, until } from "../support/programs.js";
import {
  cpuSeconds,
  describeRatio,
  LOAD_CORE,
  median,
  pin,
  residentKiB,
  SERVER_CORE,
} from "./measure.js";

const SECONDS = 4;

/** `begin` is called once the crowd is in. */
async function measure(server, path, count, begin = () => {}) {
  const { pid } = server.child;
  pin(pid, SERVER_CORE);
  const memory = residentKiB(pid);
  const crowd = launch("taskset", [
    "-c",
    LOAD_CORE,
    join(build, "tests/server/crowd"),
    server.port,
    path,
    count,
  ]);
  const nextLine = async () => {
    await until("the crowd", () => crowd.stdout.endsWith("\n") || crowd.status !== undefined, 300);
    if (crowd.status !== undefined) throw new Error(crowd.stderr);
    const line = crowd.stdout;
    crowd.stdout = "";
    return line;
  };
  const report = async () => {
    const at = { cpu: cpuSeconds(pid), time: performance.now() / 1000 };
    crowd.child.stdin.write("\n");
    return { ...at, ...JSON.parse(await nextLine()) };
  };
  await nextLine();
  begin();
  await sleep(2000);
  const first = await report();
  await sleep(SECONDS * 1000);
  const last = await report();
  const kib = (residentKiB(pid) - memory) / count;
  await crowd.stop();
  if (last.lost) throw new Error(`${last.lost} spectators were dropped`);
  return {
    microseconds: ((last.cpu - first.cpu) / last.messages) * 1e6,
    cores: (last.cpu - first.cpu) / (last.time - first.time),
    rate: last.messages / count / (last.time - first.time),
    lag: last.worstLag,
    kib,
  };
}

async function measureReprise(count) {
  const server = await startServer({ args: ["--max-per-address", 0] });
  const bots = startBots(server.address, "arena --players 1 --option seconds=600");
  pin(bots.child.pid, LOAD_CORE);
  const id = await bots.match();
  await matchWhen(server, id, () => true);
  const result = await measure(server, `/api/matches/${id}/live`, count);
  await Promise.all([bots.stop(), server.stop()]);
  return result;
}

async function measureNchan(count, rate) {
  const nginx = await startNginx(
    (port) => `server { listen 127.0.0.1:${port}; nchan_channel_id match;
                        location /publish { nchan_publisher; }
                        location /watch { nchan_subscriber websocket; } }`,
    "load_module /usr/lib/nginx/modules/ngx_nchan_module.so;",
  );
  let timer;
  const publish = () =>
    fetch(`${nginx.url}/publish`, { method: "POST", body: "x".repeat(40) }).then(
      (r) => r.text(),
      () => {},
    );
  const result = await measure(nginx, "/watch", count, () => {
    timer = setInterval(publish, 1000 / rate);
  });
  clearInterval(timer);
  await nginx.stop("SIGKILL");
  return result;
}

async function measureBareWrites(count, rate) {
  const port = await freePort();
  const writer = launch(join(build, "tests/bench/bare_writer"), [port, count, Math.round(rate)]);
  await until("the writer", () => writer.stdout);
  const result = await measure({ ...writer, port }, "/", count);
  await writer.stop();
  return result;
}

function describe(rounds, server) {
  const typical = (figure) => median(rounds.map((round) => round[server][figure])).toFixed(2);
  return (
    `${typical("microseconds")} µs a message, ${typical("rate")} a second each, ` +
    `${typical("cores")} of a core, ${typical("kib")} KiB a spectator`
  );
}

const version = `${execFileSync("dpkg-query", ["-W", "libnginx-mod-nchan"])}`.match(
  /\d+\.[\d.]+/,
)[0];
for (const [count, roundCount] of [
  [2000, 7],
  [16000, 3],
]) {
  const rounds = [];
  while (rounds.length < roundCount) {
    const ours = await measureReprise(count);
    const nchan = await measureNchan(count, ours.rate);
    rounds.push({ ours, nchan, bare: await measureBareWrites(count, ours.rate) });
  }
  const lag = Math.max(...rounds.map((round) => round.ours.lag));
  const times = (peer, figure) => describeRatio(rounds, peer, figure);
  console.log(`${count} spectators, medians of ${roundCount} rounds`);
  console.log(`  Reprise, hosting the match too: ${describe(rounds, "ours")}`);
  console.log(`    at most ${lag.toFixed(2)} s behind the promptest delivery`);
  console.log(`  nchan ${version}: ${describe(rounds, "nchan")}`);
  console.log(`    ${times("nchan", "microseconds")} our CPU, ${times("nchan", "kib")} our memory`);
  console.log(`  bare writes: ${describe(rounds, "bare")}`);
  console.log(`    ${times("bare", "microseconds")} our CPU`);
}
