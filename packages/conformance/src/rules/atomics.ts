import assert from 'node:assert/strict';
import type { RemoteRegion } from '@hawser/core';
import { seeded } from '../bytes/seeded.js';
import { exportable, REGION } from '../bytes/shapes.js';
import { withPromise } from '../harness/rule.js';

const models = {
  fetchAdd: (word: bigint, value: bigint) => word + value,
  fetchAnd: (word: bigint, value: bigint) => word & value,
  fetchOr: (word: bigint, value: bigint) => word | value,
  fetchXor: (word: bigint, value: bigint) => word ^ value,
  swap: (_: bigint, value: bigint) => value,
  hit: (_: bigint, value: bigint) => value,
  miss: (word: bigint) => word,
};

const VALUES = [1n, -1n, 0x7fff_ffff_7fff_ffffn, -0x1234_5678_9abc_def1n];
const ROUNDS = 400;

/** Applies every atomic to a model of the region, and to the region too if it is given. */
async function exercise(bytes: Uint8Array, remote?: RemoteRegion): Promise<Uint8Array> {
  const model = Buffer.from(bytes);
  for (const [bits, offset] of [
    [32, 12],
    [64, 24],
    [32, 60],
  ] as const) {
    // The cast lets one call serve both widths, which the overloads cannot express.
    const word = (n: bigint) =>
      (bits === 64 ? BigInt.asIntN(64, n) : Number(BigInt.asIntN(32, n))) as bigint;
    for (const value of VALUES) {
      for (const name of Object.keys(models) as (keyof typeof models)[]) {
        const before =
          bits === 64 ? model.readBigInt64LE(offset) : BigInt(model.readInt32LE(offset));
        const operand = name === 'miss' ? ~value : value;
        const after = word(models[name](before, operand));
        if (bits === 64) model.writeBigInt64LE(after, offset);
        else model.writeInt32LE(Number(after), offset);
        if (remote === undefined) continue;
        // A miss differs in the top bit alone, to catch a comparison of too few bits.
        const expected = name === 'hit' ? before : before ^ (1n << BigInt(bits - 1));
        const found = await (name === 'hit' || name === 'miss'
          ? remote.compareSwap(offset, word(expected), word(operand))
          : remote[name](offset, word(operand)));
        assert.equal(found, word(before), `${name} of ${bits} bits gave ${found}, not ${before}`);
      }
    }
  }
  return model;
}

export const atomics = withPromise(
  'An atomic changes one word at once, and gives it as it was, signed.',
  [
    {
      name: 'every atomic works on words of 32 and 64 bits',
      async origin(side) {
        for (const shape of exportable(side.kinds)) {
          side.begin(JSON.stringify(shape));
          await exercise(seeded(1, 64), await side.take());
          await side.meet();
        }
      },
      async target(side) {
        for (const shape of side.each(exportable(side.kinds))) {
          const { patch } = await side.offer(shape, seeded(1, 64));
          await side.meet();
          await patch.holds(await exercise(seeded(1, 64)), 'the region');
        }
      },
    },
    {
      name: 'atomics that are issued together each see a different word',
      async origin(side) {
        for (const { kind } of side.each(exportable(side.kinds))) {
          const remote = await side.take();
          const tickets = Array.from({ length: ROUNDS }, (_, i) => i);
          const drawn = await Promise.all(tickets.map(() => remote.fetchAdd(8, 1)));
          assert.deepEqual(
            drawn.sort((a, b) => a - b),
            tickets,
            `a ${kind} word lost an update`,
          );
          await side.meet();
        }
      },
      async target(side) {
        for (const shape of side.each(exportable(side.kinds))) {
          const { patch } = await side.offer(shape, new Uint8Array(16));
          await side.meet();
          await patch.holds(new Uint8Array(Int32Array.of(0, 0, ROUNDS, 0).buffer), 'the region');
        }
      },
    },
    {
      name: "atomics lose nothing against the owner's own",
      async origin(side) {
        const remote = await side.take();
        for (let i = 0; i < 10 * ROUNDS; i++) await remote.fetchAdd(0, 1n << 32n);
      },
      async target(side) {
        const word = (await side.offer(REGION, new Uint8Array(8))).region.view(BigInt64Array);
        let own = 0n;
        while (Atomics.load(word, 0) >> 32n < 10 * ROUNDS) {
          for (let i = 0; i < 200; i++, own++) Atomics.add(word, 0, 1n);
          await new Promise(setImmediate);
        }
        assert.equal(Atomics.load(word, 0), (BigInt(10 * ROUNDS) << 32n) + own);
      },
    },
  ],
);
