// Label: quick
// Holds server/http/openapi.json against the routes and their real answers.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import Ajv from "ajv/dist/2020.js";
import { scratch, source } from "../support/programs.js";
import { makeToken } from "./backend.js";
import { admin, duel, openWebSocket, play, serve, simulate } from "./fixtures.js";
import { startReceiver } from "./receiver.js";

/** The description lets later releases add members, but must have all of today's. */
function closed(key, node) {
  const isOpenObject = key !== "properties" && node?.properties && !node.additionalProperties;
  return isOpenObject ? { ...node, additionalProperties: false } : node;
}

test("the OpenAPI description", async (t) => {
  const receiver = await startReceiver(t);
  const server = await serve(t, { args: receiver.args, env: receiver.env });
  const text = await (await fetch(`${server.url}/api/openapi.json`)).text();
  const description = JSON.parse(text, closed);
  const { paths, components } = description;
  const formats = { "date-time": /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/, uri: /^https?:\/\// };
  const ajv = new Ajv({ formats, strictTypes: false, keywords: ["components"] });
  const resolve = (node) =>
    node?.$ref
      ?.split("/")
      .slice(1)
      .reduce((parent, name) => parent[name], description) ?? node;

  function assertFits(value, schema, where) {
    const fits = ajv.validate({ ...schema, components }, value);
    assert.ok(fits, `${where}: ${JSON.stringify(ajv.errors)}`);
  }

  const live = await play(t, server, "tally --names lively --option ticks=600000").match();
  const finished = await duel(t, server, scratch(), "--names ada,bo").match();
  const { match } = await receiver.take("match.ended", finished);
  const { rooms } = await server.json("/api/rooms");
  const { code } = rooms.find((room) => room.match === live);
  const file = await simulate("tally");
  await admin(server.home, "import", file.path);

  /** What stands for each parameter that an operation needs. */
  const examples = { id: finished, name: "ada", code, hash: match.build, game: "tally" };

  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      ...operation,
      path,
      method: method.toUpperCase(),
      parameters: (operation.parameters ?? []).map(resolve),
    })),
  );
  const succeeded = new Set();

  function addressOf({ path, parameters }, given) {
    const values = { ...examples, ...given };
    const query = parameters
      .filter((each) => each.in === "query" && (each.required || each.name in given))
      .map(({ name }) => [name, values[name]]);
    const filled = path.replace(/{(\w+)}/g, (_, name) => encodeURIComponent(values[name]));
    return `${server.url}${filled}?${new URLSearchParams(query)}`;
  }

  /** Makes a call, checks the answer against the description, and gives its status and text. */
  async function call(operationId, given = {}, options = {}) {
    const operation = operations.find((each) => each.operationId === operationId);
    const { method, responses } = operation;
    const response = await fetch(addressOf(operation, given), { method, ...options });
    const { status, ok } = response;
    const body = await response.text();
    const answer = resolve(responses[status] ?? (ok ? undefined : responses.default));
    assert.ok(answer, `${operationId} answers ${status}`);
    if (ok) succeeded.add(operationId);
    if (!body) return { status, body };
    const type = response.headers.get("content-type").split(";")[0];
    assert.ok(answer.content?.[type], `${operationId} answers ${status} with ${type}`);
    const { schema } = answer.content[type];
    if (schema) assertFits(JSON.parse(body), schema, operationId);
    return { status, body };
  }

  await t.test("has every route of the API, and no other", () => {
    const table = readFileSync(join(source, "server/http/routes.c"), "utf8");
    const routes = [...table.matchAll(/{"(GET|POST|PUT|DELETE)", "([^"]+)", (\w+)/g)]
      .filter(([, , path, handler]) => handler !== "no_such_call" && !path.startsWith("/static/"))
      .filter(([, , path]) => /^\/(api\/|healthz|metrics)|\.\w+$/.test(path))
      .map(([, method, path]) => `${method} ${path}`);
    const described = operations.map(
      ({ method, path }) => `${method} ${path.replace(/{\w+}/g, "*")}`,
    );
    assert.deepEqual(described.sort(), routes.sort());
  });

  await t.test("fits what each call answers", async () => {
    for (const { operationId } of operations) await call(operationId);
    await call("listMatches", { status: "live" });
    await call("listMatches", { limit: 1 });
    await call("getMatch", { id: live });
    await call("downloadReplay", {}, { headers: { Range: "bytes=5-" } });
    assert.equal((await call("listMatches", { limit: 0 })).status, 400);
    assert.equal((await call("getMatch", { id: "0000000000000" })).status, 404);
    const upload = { body: (await simulate("tally", "--seed", 5)).bytes };
    assert.equal((await call("uploadReplay", {}, upload)).status, 201);
    assert.equal((await call("uploadReplay", {}, upload)).status, 200);
    for (const operationId of ["getRatings", "getLeaderboard"]) {
      assert.ok(JSON.parse((await call(operationId, { limit: 1 })).body).next);
    }

    const headers = { Authorization: `Bearer ${await makeToken(server.home)}` };
    const wanted = { game: "tally", reserved: ["cy", { name: "di" }], best_of: 3, event: "cup" };
    assertFits(wanted, components.schemas.NewRoom, "a new room");
    const opened = JSON.parse(
      (await call("openRoom", {}, { headers, body: JSON.stringify(wanted) })).body,
    );
    await duel(t, server, scratch(), `--names cy,di --join ${opened.code}`).summary();
    assert.equal(JSON.parse((await call("getRoom", opened)).body).series.players.length, 2);
    assert.equal(JSON.parse((await call("getEvent", { name: "cup" })).body).standings.length, 2);
    await call("listMatches", { event: "cup" });
    await call("closeRoom", opened, { headers });

    for (const operation of operations.filter(({ responses }) => responses[101])) {
      const { socket, statusCode } = await openWebSocket(addressOf(operation, {}));
      assert.equal(statusCode, undefined);
      socket.destroy();
      succeeded.add(operation.operationId);
    }
    const untried = operations.filter(({ operationId }) => !succeeded.has(operationId));
    assert.deepEqual(
      untried.map(({ operationId }) => operationId),
      [],
    );
  });

  await t.test("names only parameters that are taken", async () => {
    for (const { operationId, parameters, method } of operations) {
      for (const { name, schema } of parameters.filter((each) => each.in === "query")) {
        if (method !== "GET") continue;
        const { body } = await call(operationId, { [name]: schema.enum?.at(-1) ?? "x" });
        assert.doesNotMatch(body, /is unknown|needs \w+(, \w+)* or/);
      }
    }
  });

  await t.test("fits the webhooks", () => {
    const { parameters, requestBody } = description.webhooks.match.post;
    for (const { headers, url, at, ...body } of receiver.taken) {
      assertFits(body, requestBody.content[headers["content-type"]].schema, body.event);
      for (const { name } of parameters) assert.ok(headers[name], name);
    }
  });
});
