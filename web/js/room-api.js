// What the pages ask the server about rooms, over HTTP.

/** @import { ListedRoom } from "./types.js" */

const ONLINE_MODULE = "static/online.wasm";

/**
 * A 404 is an answer like any other here.
 * @param {string} path
 */
async function request(path, method = "GET") {
  const response = await fetch(path, { method });
  if (response.ok || response.status === 404) return response;
  throw new Error(`the server answered ${response.status}`);
}

/** @returns {Promise<ListedRoom[]>} */
export async function getRooms() {
  return (await (await request("api/rooms")).json()).rooms;
}

/**
 * @param {string} code As it is in an address.
 * @returns {Promise<ListedRoom | undefined>} Nothing if there is no such room.
 */
export async function getRoom(code) {
  const response = await request(`api/rooms/${code}`);
  return response.ok ? response.json() : undefined;
}

/** The client, and what tells this release of it from any other. */
export async function getOnlineModule() {
  const response = await request(ONLINE_MODULE);
  const release = response.headers.get("ETag");
  return { module: await WebAssembly.compileStreaming(response), release };
}

/**
 * Whether the server now has another client than that of `release`. One that is down has not.
 * @param {string | null} release
 */
export async function wasUpgraded(release) {
  const response = await request(ONLINE_MODULE, "HEAD").catch(() => undefined);
  return Boolean(response && response.headers.get("ETag") !== release);
}
