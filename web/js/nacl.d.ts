// What sodium.js uses of TweetNaCl.js, which the build serves as nacl.js.

declare const nacl: {
  hash(message: Uint8Array): Uint8Array;
  scalarMult: {
    (secret: Uint8Array, point: Uint8Array): Uint8Array;
    base(secret: Uint8Array): Uint8Array;
  };
  secretbox: {
    (plain: Uint8Array, nonce: Uint8Array, key: Uint8Array): Uint8Array;
    open(sealed: Uint8Array, nonce: Uint8Array, key: Uint8Array): Uint8Array | null;
  };
  sign: {
    keyPair: { fromSeed(seed: Uint8Array): { publicKey: Uint8Array; secretKey: Uint8Array } };
    detached: {
      (message: Uint8Array, secret: Uint8Array): Uint8Array;
      verify(message: Uint8Array, signature: Uint8Array, key: Uint8Array): boolean;
    };
  };
};
export default nacl;
