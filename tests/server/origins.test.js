// Label: quick
import assert from "node:assert/strict";
import test from "node:test";
import { start } from "../support/programs.js";
import { serve, simulate, upload } from "./fixtures.js";

const [STUDIO, SHOP, STRANGER] = ["https://studio.test", "http://shop.test:8080", "https://x.test"];

async function allowed(server, path, origin, options = {}) {
  const headers = { Origin: origin, ...options.headers };
  const response = await fetch(server.url + path, { ...options, headers });
  await response.arrayBuffer();
  return response.headers.get("access-control-allow-origin");
}

const preflight = { method: "OPTIONS", headers: { "Access-Control-Request-Method": "POST" } };

test("by default no other site may read an answer", async (t) => {
  const server = await serve(t);
  assert.equal(await allowed(server, "/api/games", STUDIO), null);
  assert.equal(await allowed(server, "/api/matches", STUDIO, preflight), null);
});

test("--allow-origin lets in the sites that it names, as they were typed", async (t) => {
  const args = ["--allow-origin", "HTTPS://Studio.test:443/news/", "--allow-origin", `${SHOP} `];
  const server = await serve(t, { args });
  const { id, build } = (await upload(server, (await simulate("tally")).bytes)).body;
  const cached = [`/matches/${id}.rpl`, `/builds/${build}.wasm`, "/api/openapi.json"];

  for (const path of ["/api/games", "/api/matches?limit=0", ...cached, ...cached]) {
    assert.equal(await allowed(server, path, STUDIO), STUDIO);
    assert.equal(await allowed(server, path, SHOP), SHOP);
    for (const other of [STRANGER, `${STUDIO}.x.test`, "http://studio.test", "null"]) {
      assert.equal(await allowed(server, path, other), null);
    }
    assert.match((await fetch(server.url + path)).headers.get("vary"), /Origin/);
  }
  const asked = await fetch(`${server.url}/api/rooms`, {
    ...preflight,
    headers: { ...preflight.headers, Origin: STUDIO },
  });
  assert.equal(asked.status, 204);
  assert.match(asked.headers.get("access-control-allow-headers"), /Authorization/);
  assert.equal(await allowed(server, "/api/rooms", STRANGER, preflight), null);
});

test("* lets in any site, but not to the metrics", async (t) => {
  const server = await serve(t, { args: ["--allow-origin", "*"] });
  assert.equal(await allowed(server, "/api/games", STRANGER), "*");
  assert.equal(await allowed(server, "/metrics", STRANGER), null);
});

test("what is no site's address is refused", async () => {
  for (const wrong of ["studio.test", "https://", "https://*.studio.test", "null"]) {
    const { status, stderr } = await start("reprise-server", ["--allow-origin", wrong]).exited;
    assert.equal(status, 2);
    assert.match(stderr, /--allow-origin needs/);
  }
});
