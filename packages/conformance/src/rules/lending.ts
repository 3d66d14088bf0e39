import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { sameBytes } from '../bytes/assertions.js';
import { seeded } from '../bytes/seeded.js';
import { withPromise } from '../harness/rule.js';
import { LONG, MIXED, nth } from './series.js';

const COUNT = 42;
const POOL = 48 << 20;

/** How many shared mappings could be of the whole pool. */
function largeMappings(): number {
  const ranges = readFileSync('/proc/self/maps', 'utf8').matchAll(/^(\w+)-(\w+) ...s /gm);
  return [...ranges].filter(([, start, end]) => parseInt(end!, 16) - parseInt(start!, 16) >= POOL)
    .length;
}

export const lending = [
  ...withPromise('A handler that returns a promise may use its data until that settles.', [
    {
      name: "a handler's promise keeps its data while later messages come",
      core: MIXED,
      async origin({ peer, meet }) {
        await meet();
        for (let i = 0; i < COUNT; i++) {
          const bytes = nth(i);
          await peer.send(bytes);
          bytes.fill(0xdd);
        }
      },
      async target({ peer, meet }) {
        const kept: Buffer[] = [];
        const all: Promise<void> = new Promise((resolve) => {
          peer.onMessage(0, ({ data }) => {
            if (kept.push(data) === COUNT) resolve();
            return all;
          });
        });
        await Promise.all([all, meet()]);
        for (const [i, data] of kept.entries()) sameBytes(data, nth(i), `message ${i}`);
      },
    },
  ]),
  ...withPromise(
    'Sending part of an allocation opens no more of it to a peer with no key into it.',
    [
      {
        name: 'a peer that is sent part of a pool neither reads nor maps the pool',
        core: MIXED,
        async origin({ context, peer, meet }) {
          const part = context.allocate(POOL).subregion(4096, LONG);
          part.bytes.set(seeded(1, LONG));
          await meet();
          await peer.send(part);
          const reads = Object.values(context.stats().transports).map(
            ({ protocols }) => protocols['long-read'] + protocols['runting-read'],
          );
          assert.ok(!reads.some(Boolean), 'the peer was given a key to read it by');
        },
        async target({ peer, meet }) {
          const before = largeMappings();
          await meet();
          sameBytes((await peer.receive()).data, seeded(1, LONG), 'the message');
          assert.ok(largeMappings() <= before, 'the whole pool is mapped here');
        },
      },
    ],
  ),
];
