// A UDP relay on loopback that delays, drops and doubles datagrams, by a seed.
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

const LOOPBACK = "127.0.0.1";

/**
 * Relays to `port`. `route` may be changed while it runs: `delay()` gives each trip's milliseconds,
 * `loss` and `duplicates` are shares, datagrams over `maxSize` bytes are dropped, and so is
 * everything while `cut` is true. Any number of clients may share a proxy and its route; give a
 * client its own to trouble it alone, or set `spareFirst` to keep the first one out of outages.
 */
export async function startProxy(port, route = {}) {
  let seed = 1;
  const random = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
  const front = createSocket("udp4");
  const backs = new Map();
  let source = LOOPBACK;
  let sparedPort;
  const counts = { up: 0, down: 0, datagrams: 0, largest: 0 };
  const sockets = new Set([front]);

  function relay(direction, socket, datagram, destination, isSpared) {
    counts[direction] += datagram.length + 28;
    counts.datagrams++;
    counts.largest = Math.max(counts.largest, datagram.length);
    if ((route.cut && !isSpared) || datagram.length > (route.maxSize ?? Infinity)) return;
    if (random() < (route.loss ?? 0)) return;
    const send = () => sockets.has(socket) && socket.send(datagram, destination, LOOPBACK);
    for (let copies = random() < (route.duplicates ?? 0) ? 2 : 1; copies; copies--) {
      setTimeout(send, route.delay?.(random) ?? 0);
    }
  }

  front.on("message", (datagram, client) => {
    if (route.spareFirst) sparedPort ??= client.port;
    const isSpared = client.port === sparedPort;
    if (!backs.has(client.port)) {
      const back = createSocket("udp4");
      back.on("message", (answer) => relay("down", front, answer, client.port, isSpared));
      back.bind(0, source);
      sockets.add(back);
      backs.set(client.port, back);
    }
    relay("up", backs.get(client.port), datagram, port, isSpared);
  });
  front.bind(0, LOOPBACK);
  await once(front, "listening");
  return {
    address: `${LOOPBACK}:${front.address().port}`,
    counts,
    /** Drops everything, both ways, and resolves when it has stopped doing so. */
    async cutFor(milliseconds) {
      route.cut = true;
      await sleep(milliseconds);
      route.cut = false;
    },
    /**
     * Gives every client a new port toward the server, as a NAT may, on `address` if one in
     * 127.0.0.0/8 is given. What is sent to the old ports is lost.
     */
    changeSource(address = source) {
      source = address;
      for (const [clientPort, back] of backs) {
        if (clientPort === sparedPort) continue;
        back.removeAllListeners("message");
        backs.delete(clientPort);
      }
    },
    close() {
      for (const socket of sockets) socket.close();
      sockets.clear();
    },
  };
}
