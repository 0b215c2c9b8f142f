import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:https";
import { join } from "node:path";
import test from "node:test";
import { createSecureContext } from "node:tls";
import { isServed, openLink } from "../links/fixtures.js";
import { launch, scratch, source, until } from "../support/programs.js";
import { download, matchWhen, metric, play, serve, simulate, watch } from "./fixtures.js";
import { startDebianNginx, startNginx } from "./nginx.js";
import { playSeries } from "./series.js";

const manual = readFileSync(join(source, "docs/nginx.conf"), "utf8");

/** The manual's configuration for a port, with a new certificate. */
async function siteFor(server) {
  const keys = scratch();
  await launch("openssl", [
    ..."req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test".split(" "),
    ...["-addext", "subjectAltName=IP:127.0.0.1"],
    ...["-keyout", `${keys}/privkey.pem`, "-out", `${keys}/fullchain.pem`],
  ]).exited;
  const configure = (port) =>
    manual
      .replace("listen 443", `listen 127.0.0.1:${port}`)
      .replaceAll("127.0.0.1:7470", server.address)
      .replaceAll("/etc/ssl/reprise", keys);
  return { configure, ca: readFileSync(`${keys}/fullchain.pem`) };
}

test("the manual's nginx configuration carries pages, uploads and WebSockets over TLS", async (t) => {
  const server = await serve(t, { args: ["--trust-proxy", "127.0.0.1"] });
  const { configure, ca } = await siteFor(server);
  const nginx = await startNginx(configure);
  t.after(() => nginx.stop());
  const url = `https://127.0.0.1:${nginx.port}`;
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

  const openFrom = (Origin) => openLink(url, "", { send: request, ca, headers: { Origin } });
  assert.ok(await isServed(await openFrom(url)));
  assert.equal((await openFrom("https://127.0.0.1")).status, 403);
});

test("neither of nginx's logs gets a caster's secret, even when the server is down", async (t) => {
  const server = await serve(t);
  const { configure, ca } = await siteFor(server);
  const log = join(scratch(), "log");
  const nginx = await startNginx((port) =>
    configure(port).replace("server {", `server { access_log ${log}; error_log ${log} warn;`),
  );
  t.after(() => nginx.stop());
  const url = `https://127.0.0.1:${nginx.port}`;
  const statusOf = async (path) => {
    const [response] = await once(request(url + path, { ca, agent: false }).end(), "response");
    return response.resume().statusCode;
  };
  const { ids, secret } = await playSeries(t, server, "--delay 3600");
  await matchWhen(server, ids()[0], () => true);
  const caster = await watch({ url }, ids()[0], `?caster=${secret}`, { send: request, ca });
  await caster.ended;
  assert.equal(caster.code, 1000);
  assert.equal(await statusOf(`/watch?embed=1&caster=${secret}`), 200);
  await server.stop();
  assert.equal(await statusOf(`/watch?caster=${secret}`), 502);
  assert.equal(await statusOf("/watch?player=last"), 502);
  await until("the last request", () => readFileSync(log, "utf8").includes('last HTTP/1.1" 502'));
  assert.match(readFileSync(log, "utf8"), /connect\(\) failed/);
  assert.doesNotMatch(readFileSync(log, "utf8") + nginx.stderr, RegExp(secret));
});

test("followed as written, it lets Debian's nginx hold thousands of WebSockets", async (t) => {
  const server = await serve(t, { args: ["--trust-proxy", "127.0.0.1", "--max-per-address", 0] });
  const { configure, ca } = await siteFor(server);
  const nginx = await startDebianNginx(configure, manual.match(/^# +sudo (sed .*)/m)?.[1] ?? "");
  const crowd = [];
  t.after(() => nginx.stop());
  const id = await play(t, server, "tally --option ticks=600000 --delay 3600").match();
  await matchWhen(server, id, () => true);
  const options = { send: request, secureContext: createSecureContext({ ca }) };
  const open = () => watch({ url: `https://127.0.0.1:${nginx.port}` }, id, "", options);
  while (crowd.length < 2000) crowd.push(...(await Promise.all(Array.from({ length: 50 }, open))));
  assert.equal(await metric(server, "web_spectators"), 2000);
  await until("each to get the match", () => crowd.every((watcher) => watcher.ticks.length));
});
