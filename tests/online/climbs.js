// A bot climbs in Heights through a real relay, and meets some trouble on the way.
import { setTimeout as sleep } from "node:timers/promises";
import { startBots } from "../support/bots.js";
import { until } from "../support/programs.js";
import { startProxy } from "./proxy.js";

export const cut = (seconds) => (proxy) => proxy.cutFor(seconds * 1000);
export const changePort = (proxy) => proxy.changeSource();

/** Stops the bots' program, or the process that `pick` gives. */
export const suspend =
  (seconds, pick = (bots) => bots) =>
  async (_, bots) => {
    pick(bots).child.kill("SIGSTOP");
    await sleep(seconds * 1000);
    pick(bots).child.kill("SIGCONT");
  };

/**
 * Whether the last of the players is still climbing some seconds after the trouble. Of two, the
 * first is spared by the relay. A bot does not tire in its first half minute.
 */
export async function survives(server, players, trouble, afterSeconds = 3) {
  const proxy = await startProxy(server.port, { delay: () => 15, spareFirst: players > 1 });
  const bots = startBots(proxy.address, `heights --players ${players}`);
  try {
    const id = await bots.match();
    const matchAt = (tick) =>
      until(`tick ${tick} of ${id}`, async () => {
        const match = await server.json(`/api/matches/${id}`);
        return match.id && (match.ticks >= tick || match.status !== "live") && match;
      });
    await matchAt(afterSeconds * 60);
    await trouble(proxy, bots);
    const settled = await matchAt((await matchAt(0)).ticks + 4 * 60);
    for (let seconds = 1; seconds <= 8; seconds++) {
      const later = await matchAt(settled.ticks + seconds * 60);
      if (later.players.at(-1).score > settled.players.at(-1).score) return true;
    }
    return false;
  } finally {
    await bots.stop("SIGKILL");
    proxy.close();
  }
}
