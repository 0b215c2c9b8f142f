// Runs Debian's nginx on loopback, as one process with all its files in a scratch folder.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { launch, scratch, until } from "../support/programs.js";

export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** Waits until a program that was launched takes connections on a port. */
export function untilListening(program, port) {
  return until(`port ${port} to open`, async () => {
    if (program.status !== undefined) throw new Error(`it exited: ${program.stderr}`);
    const socket = connect(port, "127.0.0.1");
    const opened = await once(socket, "connect").catch(() => false);
    socket.destroy();
    return opened;
  });
}

/** `configure(port)` gives what goes in the http block, and `top` what goes before it. */
export async function startNginx(configure, top = "") {
  const [folder, port] = [scratch(), await freePort()];
  const paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (kind) => `${kind}_temp_path ${folder}/${kind};`,
  );
  const configuration = join(folder, "nginx.conf");
  writeFileSync(
    configuration,
    `${top} daemon off; master_process off; pid ${folder}/pid;
     events { worker_connections 19000; }
     http { access_log off; ${paths.join(" ")} ${configure(port)} }`,
  );
  const raiseLimit = 'ulimit -n "$(ulimit -Hn)"; exec /usr/sbin/nginx -e stderr -c "$0"';
  const nginx = launch("sh", ["-c", raiseLimit, configuration]);
  await untilListening(nginx, port);
  return Object.assign(nginx, { port, url: `http://127.0.0.1:${port}` });
}
