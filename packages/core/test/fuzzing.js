// What the tests of bad input share. FUZZ_SEED and FUZZ_SCALE give other and longer runs.
import fc from 'fast-check';

export const seed = Number(process.env.FUZZ_SEED ?? 1);
export const runs = (usual) => Math.ceil(usual * Number(process.env.FUZZ_SCALE ?? 1));

/** Checks a property that may be async. */
export const forAll = (usual, arbitrary, check) =>
  fc.assert(
    fc.asyncProperty(arbitrary, async (value) => void (await check(value))),
    { seed, numRuns: runs(usual), endOnFailure: true },
  );

const edges = [0, 1, 2, 127, 128, 255, 256, 2 ** 20, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 1];
export const word = fc.oneof(fc.constantFrom(...edges), fc.nat(64));
export const number = fc.oneof(word, fc.constantFrom(-1, 0.5, 2 ** 32, 2 ** 53, 1e308, NaN));
export const value = fc.oneof(
  number,
  fc.constantFrom(undefined, null, true, '', '__proto__', 'constructor', [], {}),
  fc.jsonValue({ maxDepth: 2 }),
);

/** A few changes to some bytes: `mangle` makes them. */
export const edits = fc.array(
  fc.tuple(fc.constantFrom('byte', 'word', 'cut', 'drop', 'repeat'), fc.nat(), word),
  { minLength: 1, maxLength: 3 },
);

export function mangle(original, changes) {
  return changes.reduce((bytes, [how, where, what]) => {
    const at = where % (bytes.length + 1);
    const before = bytes.subarray(0, at);
    const spliced = (middle, skip) => Buffer.concat([before, middle, bytes.subarray(at + skip)]);
    if (how === 'byte') return spliced(Uint8Array.of(what), 1);
    if (how === 'word') return spliced(Buffer.from(Uint32Array.of(what).buffer), 4);
    if (how === 'drop') return spliced(Buffer.alloc(0), 1 + (what % 8));
    return how === 'cut' ? before : spliced(bytes.subarray(at, at + 1 + (what % 16)), 0);
  }, Buffer.from(original));
}

/** A change to one field, at any depth: `graft` makes it. */
export const grafts = fc.tuple(fc.nat(), value);

export function graft(original, [where, replacement]) {
  const root = { value: structuredClone(original) };
  const places = (parent) =>
    Object.entries(parent).flatMap(([key, child]) => [
      [parent, key],
      ...(typeof child === 'object' && child !== null ? places(child) : []),
    ]);
  const all = places(root);
  const [parent, key] = all[where % all.length];
  parent[key] = replacement;
  return root.value;
}
