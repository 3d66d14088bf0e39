import assert from 'node:assert/strict';

export const next = ({ rank, size }) => (rank + 1) % size;
export const previous = ({ rank, size }) => (rank + size - 1) % size;
export const ranks = ({ size }) => Array.from({ length: size }, (_, rank) => rank);

/** An array whose element `i` is `value(i)`, as far as its type can hold that. */
export function filled(Type, length, value) {
  const array = new Type(length);
  const cast = Type.name.startsWith('Big') ? BigInt : Number;
  for (let i = 0; i < length; i++) array[i] = cast(value(i));
  return array;
}

/** Unlike deepEqual, it stays quick and brief when long arrays differ. */
export function same(actual, expected, what = '') {
  assert.equal(actual.length, expected.length, what);
  const at = actual.findIndex((element, i) => !Object.is(element, expected[i]));
  assert.ok(at < 0, `${what} [${at}] is ${actual[at]}, not ${expected[at]}`);
}

export function refused(promise, code, message = /./) {
  return assert.rejects(promise, { code: `HAWSER_${code}`, message });
}
