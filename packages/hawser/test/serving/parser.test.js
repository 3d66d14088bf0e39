import { readFileSync } from 'node:fs';
import test from 'ava';
import fc from 'fast-check';
import { calls, tensor } from 'hawser/calls';
import { encode } from '../../../calls/dist/wire.js';
import { edits, forAll, mangle, value } from '../../../core/test/fuzzing.js';
import { code, pair } from '../api/pair.js';

const tag = 0x43414c4c;
const [CALL, RESULT, FAILURE] = [1, 2, 3];

/** A server, and a client that sends it anything after a sound head. */
async function rig(t) {
  const { user, peer, back } = await pair(t);
  const size = (x) =>
    x?.dtype
      ? x.data.byteLength
      : Object(x) === x
        ? Object.values(x).reduce((sum, each) => sum + size(each), 0)
        : 0;
  calls(back, { size });
  const key = user.allocate(64).export();
  const entries = [
    { path: ['a', 0], dtype: 'int16', shape: [2, 2], offset: 0 },
    { path: ['b'], dtype: 'uint8', shape: [8], offset: 56, key, lent: true },
  ];
  const body = { name: 'size', value: { a: [null], b: null }, tensors: entries };
  async function ask(message) {
    await peer.send(message, { tag });
    const { data } = await peer.receive({ tag });
    return { kind: data[1], ...JSON.parse(data.subarray(12)) };
  }
  const call = (changed) => encode(CALL, 1, changed, [Buffer.alloc(8)]);
  return { body, ask, call };
}

function checkAnswer(t, answer) {
  if (answer.kind === RESULT) return t.true(answer.value <= 72);
  t.is(answer.kind, FAILURE);
  // The handler sees only sound tensors, so it never throws but for their alignment.
  t.true(answer.code !== 'HAWSER_REMOTE' || /cannot start/.test(answer.message), answer.message);
}

test('a call with mangled bytes is answered, and the next is served', async (t) => {
  const { body, ask, call } = await rig(t);
  await forAll(1500, edits, async (changes) => {
    const sound = call(body);
    const tail = mangle(sound.subarray(8), changes);
    if (tail.length >= 4) checkAnswer(t, await ask(Buffer.concat([sound.subarray(0, 8), tail])));
  });
  t.like(await ask(call(body)), { kind: RESULT, value: 16 });
});

test('so is one with any value in any field', async (t) => {
  const { body, ask, call } = await rig(t);
  const field = fc.constantFrom('path', 'dtype', 'shape', 'offset', 'key', 'memory', 'lent');
  const wrong = fc.oneof(value, fc.array(value, { maxLength: 2 }));
  await forAll(1500, fc.tuple(fc.nat(2), field, wrong), async ([index, name, junk]) => {
    const changed = structuredClone(body);
    if (index < 2) changed.tensors[index][name] = junk;
    else changed[['name', 'value', 'tensors'][name.length % 3]] = junk;
    checkAnswer(t, await ask(call(changed)));
  });
  t.deepEqual(Object.keys(Object.prototype), []);
});

test('a shape past its bytes, a path to a prototype and deep nesting are refused', async (t) => {
  const { body, ask, call } = await rig(t);
  const [inline, keyed] = body.tensors;
  for (const [change, message] of [
    [{ tensors: [{ ...inline, shape: [5] }] }, /does not fit/],
    [{ tensors: [{ ...keyed, shape: [9] }] }, /does not fit/],
    [{ tensors: [{ ...inline, path: ['__proto__', '__proto__'] }] }, /leads nowhere/],
    [{ tensors: [inline, inline] }, /taken/],
    [{ value: JSON.parse('['.repeat(66) + ']'.repeat(66)) }, /too deeply/],
  ]) {
    const answer = await ask(call({ ...body, ...change }));
    t.is(answer.code, 'HAWSER_PROTOCOL');
    t.regex(answer.message, message);
  }
});

test("the manual's sample is what a call sends", async (t) => {
  const page = readFileSync(new URL('../../../../docs/protocol.md', import.meta.url), 'utf8');
  const lines = /sample=call\n([^`]+)\n/.exec(page)[1].split('\n');
  const sample = Buffer.concat(
    lines.map((line) =>
      line.startsWith('{') ? Buffer.from(line) : Buffer.from(line.replace(/ |#.*/g, ''), 'hex'),
    ),
  );
  const { peer, back } = await pair(t);
  const x = tensor(Float32Array.of(1, 2), 'float32', [2]);
  calls(peer)
    .call('scale', { x, by: 2 })
    .catch(() => {});
  const { data } = await back.receive({ tag });
  data.writeUInt32LE(7, 4);
  t.deepEqual(data, sample);
});

test('a mangled answer settles its call', async (t) => {
  const { peer, back } = await pair(t);
  const entry = { path: [], dtype: 'uint8', shape: [8], offset: 0 };
  await forAll(500, fc.tuple(fc.constantFrom(RESULT, FAILURE), edits), async ([kind, changes]) => {
    const outcome = calls(peer)
      .call('any', tensor(Buffer.of(1), 'uint8', []))
      .then(
        () => 'HAWSER_',
        (error) => error.code,
      );
    let data;
    do ({ data } = await back.receive({ tag }));
    while (data[1] !== CALL);
    const sound = encode(kind, data.readUInt32LE(4), { value: null, tensors: [entry] }, [
      Buffer.alloc(8),
    ]);
    await back.send([sound.subarray(0, 8), mangle(sound.subarray(8), changes), Buffer.alloc(4)], {
      tag,
    });
    t.regex(await outcome, /^HAWSER_/);
  });
});

test('a message that is no call fails every call, and closes the peer', async (t) => {
  const { peer, back } = await pair(t);
  const call = calls(peer).call('any');
  await back.send('hello', { tag });
  await t.throwsAsync(call, { ...code('PROTOCOL'), message: /for calls alone/ });
  await back.closed;
});
