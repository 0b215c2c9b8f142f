// WebRTC sends to whatever addresses it finds, so a program that uses it runs in a network
// namespace of its own, which leads nowhere.
import { execFileSync, spawnSync } from "node:child_process";

/** The namespace's own address. Browsers do not use loopback for WebRTC. */
export const ADDRESS = "192.0.2.1";

export const shell = (script) => execFileSync("sh", ["-ec", script], { encoding: "utf8" });

/**
 * Runs this program again in a new namespace, and exits as it does. Returns true when called from
 * there, and false if the system allows no namespaces.
 */
export function enterNamespace() {
  if (process.env.REPRISE_IN_NAMESPACE) {
    // An IPv6 address would come a little later, and Chromium drops its requests at such a change.
    shell(`ip link set lo up
      ip link add near type veth peer name far
      ip address add ${ADDRESS}/24 dev near
      ip link set near addrgenmode none
      ip link set near up
      ip link set far addrgenmode none
      ip link set far up
      ip route add default dev near`);
    return true;
  }
  if (spawnSync("unshare", ["-Urn", "true"]).status !== 0) return false;
  const env = { ...process.env, REPRISE_IN_NAMESPACE: "1", PATH: `${process.env.PATH}:/usr/sbin` };
  const command = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  process.exit(spawnSync("unshare", ["-Urn", ...command], { env, stdio: "inherit" }).status ?? 1);
}

/** Drops the packets that fit any of these nftables matches, in place of those named before. */
export function dropPackets(...matches) {
  const rules = matches.map((match) => `${match} drop;`).join(" ");
  const chain = `chain input { type filter hook input priority 0; ${rules} }`;
  const script = `table inet test\ndelete table inet test\ntable inet test { ${chain}; }\n`;
  execFileSync("nft", ["-f", "-"], { input: script });
}
