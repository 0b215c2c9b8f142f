// node load.js PORT PLAYERS SECONDS: Colyseus's players, on bare WebSockets because its own client
// would fill a core. Prints "ready" once all are in, and at the end what was sent and received.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import WebSocket from "ws";

const [port, players, seconds] = process.argv.slice(2).map(Number);
const [JOIN_ROOM, ROOM_DATA, CHANGES_PER_SECOND] = [10, 13, 6];
const counts = { sent: 0, forwarded: 0, closed: 0 };

async function join() {
  const answer = await fetch(`http://127.0.0.1:${port}/matchmake/joinOrCreate/relay`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: "{}",
  });
  const { processId, roomId, sessionId } = await answer.json();
  const socket = new WebSocket(
    `ws://127.0.0.1:${port}/${processId}/${roomId}?sessionId=${sessionId}`,
  );
  await once(socket, "message");
  socket.send(Buffer.from([JOIN_ROOM]));
  socket.on("message", (message) => {
    counts.forwarded += message[0] === ROOM_DATA;
  });
  socket.on("close", () => counts.closed++);
  return socket;
}

const sockets = [];
while (sockets.length < players) sockets.push(await join());
console.log("ready");

const input = Buffer.from([ROOM_DATA, 0, 0x93, 0xcd, 1, 44, 1, 5]); // [tick, seat, buttons]
const start = performance.now();
for (let elapsed = 0; elapsed < seconds; elapsed = (performance.now() - start) / 1000) {
  for (; counts.sent < elapsed * players * CHANGES_PER_SECOND; counts.sent++) {
    sockets[Math.floor(Math.random() * players)].send(input);
  }
  await sleep(1);
}
await sleep(1000);
console.log(JSON.stringify(counts));
process.exit();
