// Loading web servers with wrk.
import { launch } from "../support/programs.js";
import { cpuSeconds, describeRatio, LOAD_CORE, median, pin, SERVER_CORE } from "./measure.js";

const ROUNDS = 7;

async function hammer({ server, url }) {
  const { pid } = server.child;
  pin(pid, SERVER_CORE);
  const before = cpuSeconds(pid);
  const { stdout } = await launch("taskset", ["-c", LOAD_CORE, "wrk", "-t1", "-c16", "-d2s", url])
    .exited;
  if (/Non-2xx|Socket errors/.test(stdout)) throw new Error(stdout);
  return { cpu: (cpuSeconds(pid) - before) / Number(stdout.match(/(\d+) requests in/)[1]) };
}

/** Loads ours and a peer by turns, each a `{server, url}`, and prints what a request costs. */
export async function compareRequests(ours, peerName, peer) {
  const rounds = [];
  while (rounds.length < ROUNDS)
    rounds.push({ ours: await hammer(ours), peer: await hammer(peer) });
  const rate = (side) => (1 / median(rounds.map((round) => round[side].cpu))).toFixed(0);
  console.log(`  Reprise: ${rate("ours")} requests a CPU-second`);
  console.log(`  ${peerName}: ${rate("peer")}, so ${describeRatio(rounds, "peer", "cpu")} our CPU`);
}
