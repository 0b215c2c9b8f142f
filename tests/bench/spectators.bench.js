// WebSocket spectators of one match, beside nginx with nchan sending 40 bytes at the same rate.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { matchWhen } from "../server/fixtures.js";
import { startNginx } from "../server/nginx.js";
import { startBots } from "../support/bots.js";
import { build, launch, startServer, until } from "../support/programs.js";
import { cpuSeconds, LOAD_CORE, pin, residentKiB, SERVER_CORE } from "./measure.js";

const SECONDS = 6;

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

const describe = ({ microseconds, rate, cores, kib }) =>
  `${microseconds.toFixed(1)} µs a message, ${rate.toFixed(1)} a second each, ` +
  `${cores.toFixed(2)} of a core, ${kib.toFixed(2)} KiB a spectator`;

const version = `${execFileSync("dpkg-query", ["-W", "libnginx-mod-nchan"])}`.match(
  /\d+\.[\d.]+/,
)[0];
for (const count of [2000, 16000]) {
  const ours = await measureReprise(count);
  const theirs = await measureNchan(count, ours.rate);
  console.log(`${count} spectators`);
  console.log(`  Reprise, hosting the match too: ${describe(ours)}`);
  console.log(`    at most ${ours.lag.toFixed(2)} s behind the promptest delivery`);
  console.log(`  nchan ${version}: ${describe(theirs)}`);
  const times = (figure) => (theirs[figure] / ours[figure]).toFixed(2);
  console.log(
    `  nchan takes ${times("microseconds")} times the CPU and ${times("kib")} times the memory`,
  );
}
