// Which names a search has found. The server chooses the matches; this only points out why.

/** @type {Intl.Collator | undefined} Slow to make, so it is made only if needed. */
let collator;

/**
 * Gives a test of whether a name has what was typed, whatever its case and accents.
 * @param {string} typed
 * @returns {(name: string) => boolean}
 */
export function nameSearch(typed) {
  const part = typed.trim().replace(/\s+/g, " ");
  if (!part) return () => false;
  collator ??= new Intl.Collator("en", { sensitivity: "base" });
  const { compare } = collator;
  /** @type {Map<string, boolean>} */
  const known = new Map();
  // Not by length, since a letter can stand for two, as ß does. U+FFFF sorts after all others.
  const beginsWithPart = (/** @type {string} */ text) =>
    compare(text, part) >= 0 && compare(text, `${part}\uffff`) < 0;
  return (name) => {
    if (!known.has(name))
      known.set(
        name,
        name.split("").some((_, at) => beginsWithPart(name.slice(at))),
      );
    return Boolean(known.get(name));
  };
}
