// Loading a web server with wrk.
import { launch } from "../support/programs.js";
import { cpuSeconds, LOAD_CORE, pin, SERVER_CORE } from "./measure.js";

/** Requests a second, by the clock and by the server's CPU time: the median of three runs. */
export async function hammer(server, url) {
  const { pid } = server.child;
  pin(pid, SERVER_CORE);
  const runs = [];
  while (runs.length < 3) {
    const before = cpuSeconds(pid);
    const { stdout } = await launch("taskset", ["-c", LOAD_CORE, "wrk", "-t1", "-c16", "-d3s", url])
      .exited;
    if (/Non-2xx|Socket errors/.test(stdout)) throw new Error(stdout);
    runs.push({
      perSecond: Number(stdout.match(/Requests\/sec:\s*(\S+)/)[1]),
      perCpuSecond: Number(stdout.match(/(\d+) requests in/)[1]) / (cpuSeconds(pid) - before),
    });
  }
  return runs.sort((a, b) => a.perCpuSecond - b.perCpuSecond)[1];
}

export function printRates(rates) {
  const [[, ours], [peer, theirs]] = Object.entries(rates);
  for (const [name, rate] of Object.entries(rates)) {
    console.log(
      `  ${name}: ${rate.perSecond.toFixed(0)} requests a second, ${rate.perCpuSecond.toFixed(0)} a CPU-second`,
    );
  }
  const times = (figure) => (ours[figure] / theirs[figure]).toFixed(2);
  console.log(
    `  ratio to ${peer}: ${times("perSecond")} by the clock, ${times("perCpuSecond")} by CPU time`,
  );
}
