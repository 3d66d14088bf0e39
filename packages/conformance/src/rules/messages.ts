import assert from 'node:assert/strict';
import type { Explanation, Protocol } from '@hawser/core';
import { sameBytes } from '../bytes/assertions.js';
import { seeded } from '../bytes/seeded.js';
import { BUFFER, everyShape, LIST, pairs, regions, type Shape } from '../bytes/shapes.js';
import { withPromise, type Rule } from '../harness/rule.js';
import type { Side } from '../harness/side.js';
import type { Subject } from '../harness/subject.js';
import { routeAt, sendRoutes, sizesAround, assertRoute } from './routes.js';

interface Case {
  readonly from: Shape;
  /** Without one, the message comes in a fresh buffer. */
  readonly into: Shape | undefined;
  readonly size: number;
}

const NEVER = 1 << 30;
const SPARE = 11;

function sending(choose: (side: Side) => Case[]): Pick<Rule, 'origin' | 'target'> {
  return {
    async origin(side) {
      const cases = choose(side);
      assert.notEqual(cases.length, 0, 'explain offers no route of the kind that was asked for');
      const explanation = side.peer.explain();
      await side.meet(cases);
      let tag = 0;
      for (const { from, size } of side.each(cases)) {
        const patch = await side.place(from, seeded(++tag, size));
        const send = (): Promise<void> => side.peer.send(patch.data, { tag });
        if (from.form === 'list') await send();
        else await assertRoute(side, routeAt(sendRoutes(explanation, from), size), send);
        await patch.scribble();
        await patch.free();
      }
    },
    async target(side) {
      let tag = 0;
      for (const { into, size } of side.each(await side.meet<Case[]>())) {
        const expected = seeded(0, size + SPARE);
        const patch = into && (await side.place(into, expected));
        const message = await side.peer.receive({ into: patch?.data });
        assert.deepEqual([message.tag, message.byteLength], [++tag, size]);
        expected.set(seeded(tag, size));
        if (patch !== undefined) await patch.holds(expected, 'the target');
        else sameBytes(message.data as Buffer, expected.subarray(0, size), 'the message');
        await patch?.free();
      }
    },
  };
}

function bySize({ kinds, peer }: Side, given: number[], protocol?: Protocol): Case[] {
  const explanation = peer.explain();
  const targets = [undefined, BUFFER, ...regions(kinds), LIST];
  return [BUFFER, ...regions(kinds)].flatMap((from) => {
    const routes = sendRoutes(explanation, from);
    const sizes = sizesAround(routes, given).filter(
      (size) => protocol === undefined || routeAt(routes, size).protocol === protocol,
    );
    return pairs(sizes, targets).map(([size, into]) => ({ from, into, size }));
  });
}

function unlessReadable(explanation: Explanation, { memory = [] }: Subject): string | undefined {
  const reads = regions(['host', ...memory])
    .flatMap((shape) => sendRoutes(explanation, shape))
    .some(({ protocol }) => protocol.endsWith('-read'));
  return reads ? undefined : "no transport reads a peer's memory";
}

function forced(protocol: Protocol, core: Rule['core']): Omit<Rule, 'promise'> {
  return {
    name: `the ${protocol} protocol, when forced, carries messages and is counted`,
    core,
    skipReason: protocol.endsWith('-read') ? unlessReadable : undefined,
    ...sending((side) => bySize(side, [200, 4096, 4105, 300_001], protocol)),
  };
}

export const messages = withPromise(
  'A message of any size and memory kind arrives whole, by the route that explain gives, and when send settles its source may be reused.',
  [
    {
      name: 'messages arrive whole on both sides of every threshold',
      ...sending((side) => bySize(side, [0, 1, 100])),
    },
    {
      name: 'messages go between buffers, regions, subregions and mixed lists',
      ...sending(({ kinds }) =>
        pairs(pairs(everyShape(kinds), everyShape(kinds)), [90, 300_007]).map(
          ([[from, into], size]) => ({ from, into, size }),
        ),
      ),
    },
    {
      name: 'a message may be larger than the window',
      core: { messageWindow: 64 << 10 },
      ...sending(({ kinds }) =>
        pairs([BUFFER, ...regions(kinds)], [undefined, ...regions(kinds).slice(1)]).map(
          ([from, into]) => ({ from, into, size: (9 << 20) + 3 }),
        ),
      ),
    },
    forced('eager', { maxEager: 8192, minRead: NEVER }),
    forced('medium', { maxEager: 0, maxMedium: 400_000, minRead: NEVER }),
    forced('long-cts', { maxEager: 0, maxMedium: 0, minRead: NEVER }),
    forced('long-read', { minRead: 1, runt: 0 }),
    forced('runting-read', { minRead: 1, runt: 4096 }),
  ],
);
