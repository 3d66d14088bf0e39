/** Gives whole numbers below a limit, the same ones for the same seed. */
export function dice(seed: number): (limit: number) => number {
  let state = Math.imul(seed + 1, 0x9e37_79b1) | 1;
  return (limit) => (state = next(state)) % limit;
}

/** Bytes that depend on the seed alone. They do not repeat, so a copy to the wrong offset shows. */
export function seeded(seed: number, byteLength: number): Uint8Array {
  const words = new Int32Array(Math.ceil(byteLength / 4));
  let state = Math.imul(2 * seed + 1, 0x9e37_79b1);
  for (let i = 0; i < words.length; i++) words[i] = state = next(state);
  return new Uint8Array(words.buffer, 0, byteLength);
}

/** The numbers below `count`, in a seeded order. */
export function shuffled(seed: number, count: number): Uint32Array {
  const roll = dice(seed);
  const order = new Uint32Array(count);
  for (let i = 0; i < count; i++) {
    const other = roll(i + 1);
    order[i] = order[other]!;
    order[other] = i;
  }
  return order;
}

/** Marsaglia's xorshift. */
function next(state: number): number {
  state ^= state << 13;
  state ^= state >>> 17;
  return (state ^ (state << 5)) >>> 0;
}
