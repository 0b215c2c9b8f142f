// Machines, each a network namespace with one program and a disk. This program's own namespace,
// where the players and spectators are, routes between them.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readlinkSync, rmSync } from "node:fs";
import { shell } from "../links/namespace.js";
import { launch, scratch, until } from "../support/programs.js";

let count = 0;

/** Drops what goes between each pair of addresses or networks, in place of those named before. */
export function cutLinks(...pairs) {
  const rules = pairs.flatMap(([a, b]) => [
    `ip saddr ${a} ip daddr ${b} drop;`,
    `ip saddr ${b} ip daddr ${a} drop;`,
  ]);
  const chains = ["prerouting", "output"].map(
    (hook) => `chain ${hook} { type filter hook ${hook} priority 0; ${rules.join(" ")} };`,
  );
  const input = `table ip cuts\ndelete table ip cuts\ntable ip cuts { ${chains.join(" ")} }\n`;
  execFileSync("nft", ["-f", "-"], { input });
}

/** `run(command, args)` starts its program, and `destroy()` ends that and takes its disk away. */
export async function addMachine() {
  // It lasts until this program's end closes its input.
  const { child } = launch("unshare", ["-n", "cat"]);
  for (const handle of [child, child.stdin, child.stdout, child.stderr]) handle.unref();
  const namespaceOf = (pid) => readlinkSync(`/proc/${pid}/ns/net`);
  await until("a namespace", () => namespaceOf(child.pid) !== namespaceOf("self"));
  const number = ++count;
  const [router, address] = [1, 2].map((last) => `10.0.${number}.${last}`);
  shell(`echo 1 > /proc/sys/net/ipv4/ip_forward
    ip link add to${number} type veth peer name eth0 netns ${child.pid}
    ip address add ${router}/24 dev to${number}
    ip link set to${number} up
    nsenter -n -t ${child.pid} sh -ec 'ip link set lo up
      ip address add ${address}/24 dev eth0
      ip link set eth0 up
      ip route add default via ${router}'`);
  const machine = {
    address,
    disk: scratch(),
    run(command, args) {
      const env = { ...process.env, XDG_DATA_HOME: machine.disk };
      machine.program = launch("nsenter", ["-n", "-t", child.pid, command, ...args], { env });
      return machine.program;
    },
    async destroy() {
      assert.equal(machine.program.status, undefined, machine.program.stderr);
      await machine.program.stop("SIGKILL");
      rmSync(machine.disk, { recursive: true });
      machine.disk = scratch();
    },
  };
  return machine;
}
