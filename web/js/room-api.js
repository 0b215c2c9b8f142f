// What the pages ask the server about rooms, over HTTP.
import { isRefusal, json, request } from "./api.js";

/** @import { ListedRoom } from "./types.js" */

const ONLINE_MODULE = "static/online.wasm";

/** @returns {Promise<ListedRoom[]>} */
export async function getRooms() {
  return (await json("api/rooms")).rooms;
}

/**
 * @param {string} code As it is in an address.
 * @returns {Promise<ListedRoom | undefined>} Nothing if there is no such room.
 */
export function getRoom(code) {
  return json(`api/rooms/${code}`).catch((error) => {
    if (!isRefusal(error, 404)) throw error;
  });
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
  const response = await request(ONLINE_MODULE, { method: "HEAD" }).catch(() => undefined);
  return Boolean(response && response.headers.get("ETag") !== release);
}
