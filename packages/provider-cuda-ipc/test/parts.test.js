import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import { copyKernel } from '../dist/copy-kernel.js';
import { readKey, writeKey } from '../dist/key.js';
import { Cursor, halves, Rows } from '../dist/rows.js';

const key = {
  id: 7,
  uuid: 'f0'.repeat(16),
  base: 0xffff_ffff_ffe0_0000n,
  size: 2 ** 33,
  handle: 'ab'.repeat(64),
  sort: 'ipc',
  offset: 2 ** 32,
  process: 'here',
};

test('a key survives JSON, and each bad field is refused', (t) => {
  const sent = JSON.parse(JSON.stringify(writeKey(key)));
  t.deepEqual(readKey(sent, 2 ** 32), key);
  const refused = { code: 'HAWSER_PROTOCOL' };
  t.throws(() => readKey(sent, 2 ** 32 + 1), refused);
  t.throws(() => readKey(null, 1), refused);
  for (const name of Object.keys(key)) {
    for (const bad of [null, -1, 0.5, {}, ...(name === 'process' ? [] : ['zz'])]) {
      t.throws(() => readKey({ ...sent, [name]: bad }, 1), refused, name);
    }
  }
});

const plan = fc.array(fc.nat(9), { minLength: 1, maxLength: 5 }).chain((pages) =>
  fc.record({
    count: fc.constant(pages.length),
    pieceBytes: fc.integer({ min: 1, max: 9 }),
    targetOffset: fc.nat(2 ** 30).map((n) => n * 64),
    sourceOffset: fc.nat(99),
    targetPages: fc.constantFrom(undefined, Uint32Array.from(pages)),
    sourcePages: fc.constantFrom(undefined, Uint32Array.from(pages).reverse()),
  }),
);

test('rows cover the bytes of their plans, however they are cut', (t) => {
  const limit = fc.integer({ min: 1, max: 7 });
  const bytesOf = (to, from, size) =>
    Array.from({ length: size }, (_, i) => `${to + i} ${from + i}`);
  const property = fc.property(
    fc.array(plan, { minLength: 1 }),
    limit,
    limit,
    (plans, maxRows, maxBytes) => {
      const expected = plans.flatMap((p) =>
        Array.from({ length: p.count }, (_, i) =>
          bytesOf(
            3 + p.targetOffset + (p.targetPages?.[i] ?? i) * p.pieceBytes,
            5 + p.sourceOffset + (p.sourcePages?.[i] ?? i) * p.pieceBytes,
            p.pieceBytes,
          ),
        ).flat(),
      );
      const [rows, cursor, found] = [new Rows(maxRows), new Cursor(plans, 3, 5), []];
      for (; !cursor.done; rows.clear()) {
        for (let i = 0, count = rows.take(cursor, maxRows, maxBytes); i < count; i++) {
          if (rows.values[3 * i + 2] > maxBytes) return false;
          found.push(...bytesOf(...rows.values.subarray(3 * i, 3 * i + 3)));
        }
      }
      return found.join() === expected.join();
    },
  );
  t.notThrows(() => fc.assert(property, { seed: 1 }));
});

test('two halves hold the pieces of their plans', (t) => {
  const rowsOf = (plans) => {
    const rows = new Rows(1000);
    return [...rows.values.subarray(0, 3 * rows.take(new Cursor(plans, 0, 0), 1000, Infinity))];
  };
  const property = fc.property(fc.array(plan, { minLength: 1 }), (plans) => {
    fc.pre(plans.length > 1 || plans[0].count > 1);
    t.deepEqual(halves(plans).flatMap(rowsOf), rowsOf(plans));
  });
  fc.assert(property, { seed: 1 });
});

// PTXAS names one, such as CUDA 12.0's, which is the oldest that we claim.
const toolkits = [process.env.CUDA_HOME, process.env.CUDA_PATH, '/usr/local/cuda', '/usr'];
const ptxas = [process.env.PTXAS, ...toolkits.map((root) => root && join(root, 'bin/ptxas'))].find(
  (path) => path && existsSync(path),
);

(ptxas ? test : test.skip)('ptxas accepts the kernel', (t) => {
  for (const architecture of ['sm_75', 'sm_90']) {
    const flags = ['-arch', architecture, '-o', '/dev/null', '--input-as-string', copyKernel()];
    const { status, stderr } = spawnSync(ptxas, flags, { encoding: 'utf8' });
    t.is(status, 0, stderr);
  }
});
