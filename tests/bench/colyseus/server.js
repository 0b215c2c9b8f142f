// The hosting workload on Colyseus: a trivial step at 60 Hz, each input passed to the other three,
// and the tick confirmed ten times a second. It neither records nor encrypts.
import { Room, Server } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

const State = schema({ tick: t.uint32() });

class Relay extends Room {
  maxClients = 4;
  patchRate = 100;

  onCreate() {
    this.state = new State({ tick: 0 });
    this.onMessage(0, (client, input) => this.broadcast(0, input, { except: client }));
    this.setSimulationInterval(() => this.state.tick++, 1000 / 60);
  }
}

const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false });
server.define("relay", Relay);
await server.listen(0, "127.0.0.1");
console.log(`port ${transport.server.address().port}`);
