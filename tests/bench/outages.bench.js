// How many of Heights' bots go on climbing after trouble on their link, alone and beside another.
import { changePort, cut, survives } from "../online/climbs.js";
import { startServer } from "../support/programs.js";

const TRIES = 24;
const troubles = {
  "cut for 1 s": cut(1),
  "cut for 4 s": cut(4),
  "cut for 20 s": cut(20),
  "change of port": changePort,
};

const server = await startServer();
for (const [name, trouble] of Object.entries(troubles)) {
  const count = async (players) => {
    const tries = Array.from({ length: TRIES }, (_, i) =>
      survives(server, players, trouble, 6 + (i % 12)),
    );
    return (await Promise.all(tries)).filter(Boolean).length;
  };
  const [alone, together] = await Promise.all([count(1), count(2)]);
  console.log(`${name}: ${alone} of ${TRIES} alone, ${together} of ${TRIES} beside another`);
}
await server.stop();
