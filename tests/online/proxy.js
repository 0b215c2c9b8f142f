// A UDP relay on loopback that delays, drops and doubles datagrams, by a seed.
import { createSocket } from "node:dgram";
import { once } from "node:events";

const LOOPBACK = "127.0.0.1";

/**
 * Relays to `port`. `route` may be changed while it runs: `delay()` gives each trip's milliseconds,
 * and `loss` and `duplicates` are shares.
 */
export async function startProxy(port, route) {
  let seed = 1;
  const random = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
  const front = createSocket("udp4");
  const backs = new Map();
  const counts = { up: 0, down: 0, datagrams: 0 };
  let open = true;

  function relay(direction, socket, datagram, destination) {
    counts[direction] += datagram.length + 28;
    counts.datagrams++;
    if (random() < (route.loss ?? 0)) return;
    for (let copies = random() < (route.duplicates ?? 0) ? 2 : 1; copies; copies--) {
      setTimeout(() => open && socket.send(datagram, destination, LOOPBACK), route.delay(random));
    }
  }

  front.on("message", (datagram, client) => {
    if (!backs.has(client.port)) {
      const back = createSocket("udp4");
      back.on("message", (answer) => relay("down", front, answer, client.port));
      back.bind(0, LOOPBACK);
      backs.set(client.port, back);
    }
    relay("up", backs.get(client.port), datagram, port);
  });
  front.bind(0, LOOPBACK);
  await once(front, "listening");
  return {
    address: `${LOOPBACK}:${front.address().port}`,
    counts,
    close() {
      open = false;
      for (const socket of [front, ...backs.values()]) socket.close();
    },
  };
}
