import { seeded } from '../../../conformance/dist/bytes/seeded.js';

export { dice, shuffled } from '../../../conformance/dist/bytes/seeded.js';

export const LONGEST = 9 << 20;
const SPREAD = 1 << 16;
const pool = seeded(7, LONGEST + SPREAD);

/** Bytes that another process can tell from the number alone. They are a view: do not change them. */
export function pattern(number, byteLength) {
  const start = (number * 251) % SPREAD;
  return pool.subarray(start, start + byteLength);
}

export function expectBytes(actual, expected, what) {
  if (Buffer.compare(actual, expected) === 0) return;
  const first = expected.findIndex((byte, i) => byte !== actual[i]);
  throw new Error(`Wrong bytes in ${what}: at ${first} of ${expected.length} (${actual.length}).`);
}
