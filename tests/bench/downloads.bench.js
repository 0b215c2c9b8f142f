// Downloads of one replay of about 4 kB, beside nginx serving the same file.
import { spawnSync } from "node:child_process";
import { dirname } from "node:path";
import { admin, simulate } from "../server/fixtures.js";
import { startNginx } from "../server/nginx.js";
import { startServer, testGames } from "../support/programs.js";
import { compareRequests } from "./requests.js";

const { path, bytes } = await simulate("arena", "--players", 2, "--option", "seconds=4");
const server = await startServer({ args: ["--max-per-address", 0] });
const { stdout } = await admin(server.home, "import", path, "--games", testGames);
const nginx = await startNginx(
  (port) => `open_file_cache max=100; keepalive_requests 10000000;
             server { listen 127.0.0.1:${port}; root ${dirname(path)}; }`,
);
const version = `${spawnSync("/usr/sbin/nginx", ["-v"]).stderr}`.match(/[\d.]+/)[0];

console.log(`A replay of ${bytes.length} bytes`);
await compareRequests(
  { server, url: `${server.url}/matches/${stdout.trim().slice(-13)}.rpl` },
  `nginx ${version}`,
  { server: nginx, url: `${nginx.url}/match.rpl` },
);
await Promise.all([server.stop(), nginx.stop()]);
