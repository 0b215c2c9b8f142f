// Who the player is: a secret that never leaves this browser, and the name that they go by.
import { recall, remember } from "./storage.js";

const SEED_SIZE = 32;

/** The secret, which is made on first use, and whether the browser will keep it. */
export function playerSeed() {
  const stored = recall("key")?.match(/[0-9a-f]{2}/g);
  if (stored?.length === SEED_SIZE) {
    return { seed: Uint8Array.from(stored, (pair) => Number.parseInt(pair, 16)), kept: true };
  }
  const seed = crypto.getRandomValues(new Uint8Array(SEED_SIZE));
  const hex = Array.from(seed, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return { seed, kept: remember("key", hex) };
}
