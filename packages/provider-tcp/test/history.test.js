import assert from 'node:assert/strict';
import test from 'ava';
import fc from 'fast-check';
import { forAll } from '../../core/test/fuzzing.js';
import { History } from '../dist/bond/history.js';

test('a history gives just what follows a count, and releases just what precedes it', async (t) => {
  const writes = fc.array(fc.uint8Array({ minLength: 1 }), { minLength: 1 });
  await forAll(500, fc.tuple(writes, fc.nat(), fc.nat()), ([parts, a, b]) => {
    const [history, all] = [new History(), Buffer.concat(parts)];
    const [confirmed, count] = [a, b].map((each) => each % (all.length + 1)).sort((x, y) => x - y);
    let released = 0;
    for (const part of parts) history.keep(part, part.length, () => (released += part.length));
    history.confirm(confirmed);
    for (let i = 0; i < 2; i++)
      assert.deepEqual(Buffer.concat(history.after(count)), all.subarray(count));
    assert.ok(released <= count);
    history.confirm(all.length);
    assert.equal(released, all.length);
  });
  t.pass();
});

test('a count that cannot be true breaks the protocol', (t) => {
  const history = new History();
  history.keep(new Uint8Array(10));
  history.confirm(5);
  for (const count of [4, 11, 5.5, NaN, Infinity]) {
    t.throws(() => history.after(count), { code: 'HAWSER_PROTOCOL' });
  }
});

test('a history counts the buffers that it holds, not the bytes in them', (t) => {
  const history = new History();
  for (let i = 0; i < 33; i++) history.keep(new Uint8Array(1), 1 << 20);
  t.true(history.excess > 0);
  history.confirm(2);
  t.is(history.excess, 0);
});
