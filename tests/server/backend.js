// What a studio's backend does: calls with a token, and tickets signed by npm's jose.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { SignJWT } from "jose";
import { succeed } from "../support/programs.js";
import { admin } from "./fixtures.js";

const secret = randomBytes(32).toString("hex");
export const ticketEnv = { REPRISE_TICKET_SECRET: secret };

export const inSeconds = (seconds) => Math.floor(Date.now() / 1000) + seconds;

export function sign(claims, { key = secret, alg = "HS256" } = {}) {
  return new SignJWT({ exp: inSeconds(3600), ...claims })
    .setProtectedHeader({ alg })
    .sign(new TextEncoder().encode(key));
}

export const makeToken = async (home, name = "tests") =>
  (await succeed(admin(home, "token", name))).trim();

/** `body` is sent as it is if it is a string. */
export async function call(server, token, method, path, body) {
  const response = await fetch(server.url + path, {
    method,
    headers: token === undefined ? {} : { Authorization: `Bearer ${token}` },
    body: typeof body === "object" ? JSON.stringify(body) : body,
  });
  const text = await response.text();
  return { status: response.status, headers: response.headers, body: text && JSON.parse(text) };
}

/** By default of tally, in matches of a second. */
export async function openRoom(server, token, fields) {
  const wanted = { game: "tally", options: { ticks: 60 }, ...fields };
  const { status, body } = await call(server, token, "POST", "/api/rooms", wanted);
  assert.equal(status, 201, body.error);
  return body;
}
