// A room's QR code, drawn by a browser and read by a scanner.
import assert from "node:assert/strict";
import { join } from "node:path";
import test from "node:test";
import { rawConnection, serve } from "../server/fixtures.js";
import { launchBrowser, openPage } from "../support/browser.js";
import { launch, scratch, succeed } from "../support/programs.js";

test("a room's QR code scans as its link", async (t) => {
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const scan = async (server, extraHTTPHeaders) => {
    const options = { viewport: { width: 200, height: 200 }, extraHTTPHeaders };
    const page = await openPage(browser, `${server.url}/rooms/k7m2qx.svg`, options);
    const path = join(scratch(), "code.png");
    await page.screenshot({ path });
    return (await succeed(launch("zbarimg", ["--quiet", "--raw", path]).exited)).trim();
  };
  const plain = await serve(t);
  const named = await serve(t, { args: ["--public-url", "https://example.org/"] });
  assert.equal(await scan(plain), `${plain.url}/rooms/k7m2qx`);
  assert.equal(
    await scan(plain, { "X-Forwarded-Proto": "https" }),
    `https://${plain.address}/rooms/k7m2qx`,
  );
  assert.equal(await scan(named), "https://example.org/rooms/k7m2qx");
});

test("it holds nothing but a site and a code", async (t) => {
  const server = await serve(t);
  for (const code of ["", "a/b", "%3Cb%3E", "a".repeat(40)]) {
    assert.equal((await fetch(`${server.url}/rooms/${code}.svg`)).status, 404, code);
  }
  const head = "GET /rooms/k7m2qx.svg HTTP/1.1\r\nHost: a/b?\r\nConnection: close\r\n\r\n";
  const socket = await rawConnection(server, head);
  await socket.ended;
  assert.match(socket.received, /^HTTP\/1.1 400 .*does not name a site/s);
});
