import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { request } from "node:https";
import { join } from "node:path";
import test from "node:test";
import { launch, scratch, source } from "../support/programs.js";
import { download, matchWhen, play, serve, simulate, watch } from "./fixtures.js";
import { startNginx } from "./nginx.js";

test("the manual's nginx configuration carries pages, uploads and WebSockets over TLS", async (t) => {
  const server = await serve(t, { args: ["--trust-proxy", "127.0.0.1"] });
  const keys = scratch();
  await launch("openssl", [
    ..."req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext".split(" "),
    ...[
      "subjectAltName=IP:127.0.0.1",
      "-keyout",
      `${keys}/privkey.pem`,
      "-out",
      `${keys}/fullchain.pem`,
    ],
  ]).exited;
  const nginx = await startNginx((port) =>
    readFileSync(join(source, "docs/nginx.conf"), "utf8")
      .replace("listen 443", `listen 127.0.0.1:${port}`)
      .replace("127.0.0.1:7470", server.address)
      .replaceAll("/etc/ssl/reprise", keys),
  );
  t.after(() => nginx.stop());
  const url = `https://127.0.0.1:${nginx.port}`;
  const ca = readFileSync(`${keys}/fullchain.pem`);
  const statusOf = (path, body) =>
    new Promise((resolve, reject) => {
      request(url + path, { ca, agent: false, method: body ? "POST" : "GET" })
        .on("response", (response) => resolve(response.resume().statusCode))
        .on("error", reject)
        .end(body);
    });

  assert.equal(await statusOf("/"), 200);
  assert.equal(await statusOf("/metrics"), 404);
  const { bytes } = await simulate("arena", "--players", 64, "--option", "seconds=60");
  assert.ok(bytes.length > 1 << 20, "it is past nginx's default limit");
  assert.equal(await statusOf("/api/matches", bytes), 201);

  const id = await play(t, server, "tally --option ticks=180").match();
  await matchWhen(server, id, () => true);
  const watcher = await watch({ url }, id, "", { send: request, ca });
  await watcher.ended;
  assert.equal(watcher.code, 1000);
  assert.deepEqual(watcher.bytes(), await download(server, id));
});
