// The functions of libsodium that common/net calls, done by TweetNaCl. Arguments are addresses and
// sizes, in libsodium's order. web/online/sodium-imports.txt lists them for the linker.
import nacl from "./nacl.js";

const [KEY, NONCE, SIGNATURE] = [32, 24, 64];

/**
 * @param {(address: number, size: number | bigint) => Uint8Array} at A view of the module's memory.
 * @returns {Record<string, (...numbers: number[]) => unknown>}
 */
export function sodiumImports(at) {
  /** @type {(address: number, bytes: Uint8Array | null) => number} */
  const give = (address, bytes) => {
    if (!bytes) return -1;
    at(address, bytes.length).set(bytes);
    return 0;
  };
  return {
    sodium_init: () => 0,
    sodium_memzero: (bytes, size) => at(bytes, size).fill(0),
    randombytes_buf: (bytes, size) => crypto.getRandomValues(at(bytes, size)),
    crypto_hash_sha512: (hash, message, size) => give(hash, nacl.hash(at(message, size))),
    crypto_scalarmult_base: (key, secret) => give(key, nacl.scalarMult.base(at(secret, KEY))),
    crypto_scalarmult: (shared, secret, key) => {
      const product = nacl.scalarMult(at(secret, KEY), at(key, KEY));
      return give(shared, product.some(Boolean) ? product : null); // libsodium refuses zero too.
    },
    crypto_secretbox_easy: (sealed, plain, size, nonce, key) =>
      give(sealed, nacl.secretbox(at(plain, size), at(nonce, NONCE), at(key, KEY))),
    crypto_secretbox_open_easy: (plain, sealed, size, nonce, key) =>
      give(plain, nacl.secretbox.open(at(sealed, size), at(nonce, NONCE), at(key, KEY))),
    crypto_sign_seed_keypair: (key, secret, seed) => {
      const { publicKey, secretKey } = nacl.sign.keyPair.fromSeed(at(seed, KEY));
      return give(key, publicKey) | give(secret, secretKey);
    },
    crypto_sign_detached: (signature, _, message, size, secret) =>
      give(signature, nacl.sign.detached(at(message, size), at(secret, 2 * KEY))),
    crypto_sign_verify_detached: (signature, message, size, key) =>
      nacl.sign.detached.verify(at(message, size), at(signature, SIGNATURE), at(key, KEY)) ? 0 : -1,
  };
}
