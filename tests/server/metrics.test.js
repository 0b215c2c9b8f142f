// Who may read /metrics, whose totals count private matches too.
import assert from "node:assert/strict";
import { once } from "node:events";
import { get } from "node:http";
import { connect, createServer } from "node:net";
import test from "node:test";
import { start } from "../support/programs.js";
import { rawConnection, serve } from "./fixtures.js";
import { startNginx } from "./nginx.js";

async function statusAt({ port }, headers = {}, localAddress = "127.0.0.1") {
  const options = { host: "127.0.0.1", port, path: "/metrics", agent: false };
  const [response] = await once(get({ ...options, headers, localAddress }), "response");
  return response.resume().statusCode;
}

const forwardedFor = (address) => ({ "X-Forwarded-For": address });

test("by default, metrics are only for a direct request from this machine", async (t) => {
  const server = await serve(t);
  assert.equal(await statusAt(server), 200);
  assert.equal(await statusAt(server, { Host: `LocalHost:${server.port}` }), 200);
  for (const Host of ["127.0.0.1", "localhost:1", `example.org:${server.port}`]) {
    assert.equal(await statusAt(server, { Host }), 403, Host);
  }
  for (const name of ["X-Forwarded-For", "x-forwarded-proto", "Forwarded", "Via", "X-Real-IP"]) {
    for (const address of ["127.0.0.1", "10.9.9.9", "192.0.2.1", "2001:db8::1", ""]) {
      assert.equal(await statusAt(server, { [name]: address }), 403, `${name}: ${address}`);
    }
  }
  const old = await rawConnection(server, "GET /metrics HTTP/1.0\r\n\r\n");
  await old.ended;
  assert.match(old.received, / 403 .*--metrics-from/s);
});

test("nginx in its plainest form does not make them public", async (t) => {
  const server = await serve(t);
  const nginx = await startNginx(
    (port) => `server { listen 127.0.0.1:${port}; location / { proxy_pass ${server.url}; } }`,
  );
  t.after(() => nginx.stop());
  assert.ok((await fetch(`${nginx.url}/healthz`)).ok);
  assert.equal(await statusAt(nginx), 403);
  assert.equal(await statusAt(nginx, { Host: server.address }), 403);
});

test("nor does a TCP forwarder", async (t) => {
  const server = await serve(t);
  const forwarder = createServer((near) => near.pipe(connect(server.port, "127.0.0.1")).pipe(near));
  await once(forwarder.listen(0, "127.0.0.1"), "listening");
  t.after(() => forwarder.close());
  assert.equal(await statusAt(forwarder.address()), 403);
});

test("--metrics-from lets scrapers in, directly or through the trusted proxy", async (t) => {
  const networks = ["127.0.0.2", "172.16.0.0/12", "2001:db8::/33"];
  const server = await serve(t, {
    args: ["--trust-proxy", "127.0.0.1", ...networks.flatMap((each) => ["--metrics-from", each])],
  });
  assert.equal(await statusAt(server), 200);
  assert.equal(await statusAt(server, { Host: "games" }, "127.0.0.2"), 200);
  assert.equal(await statusAt(server, { Host: "games" }, "127.0.0.3"), 403);
  for (const address of ["172.31.0.1", "192.0.2.1, 172.16.0.1", "2001:db8:7fff::1"]) {
    assert.equal(await statusAt(server, forwardedFor(address)), 200, address);
    assert.equal(await statusAt(server, forwardedFor(address), "127.0.0.2"), 403, "untrusted");
  }
  for (const address of ["172.32.0.1", "172.16.0.1, 192.0.2.1", "2001:db8:8000::1", "?"]) {
    assert.equal(await statusAt(server, forwardedFor(address)), 403, address);
  }
});

test("--metrics-from says what it cannot read", async () => {
  for (const network of ["10.0.0.0/33", "10.0.0.0/", "example.org", "::/129"]) {
    const { status, stderr } = await start("reprise-server", ["--metrics-from", network]).exited;
    assert.equal(status, 2);
    assert.ok(stderr.includes("ADDR/BITS") && stderr.includes(network), stderr);
  }
});
