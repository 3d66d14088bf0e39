import { courseOf, type Direction, type Move } from '../bytes/moves.js';
import { seeded } from '../bytes/seeded.js';
import { BUFFER, everyShape, exportable, LIST, pairs, regions } from '../bytes/shapes.js';
import type { Shape } from '../bytes/shapes.js';
import { withPromise, type Rule } from '../harness/rule.js';
import type { Side } from '../harness/side.js';
import { kindOf, sizesAround } from './routes.js';

interface Case {
  readonly near: Shape;
  readonly far: Shape;
  readonly move: Move;
}

const SIZES = [0, 1, 3, 8, 63, 64, 65, 257, 4095, 4096, 65_537, (1 << 20) + 1];
const PAGE_SIZES = [1, 3, 4, 8, 16, 24, 100, 4096, 4099, 32_768];

function transferring(
  direction: Direction,
  name: string,
  choose: (side: Side) => Case[],
): Omit<Rule, 'promise'> {
  const expand = ({ move }: Case, seed: number) => {
    const course = courseOf(direction, move);
    const near = seeded(2 * seed, course.nearBytes);
    return { course, near, far: seeded(2 * seed + 1, course.farBytes) };
  };
  return {
    name: `${direction}${name}`,
    async origin(side) {
      const cases = choose(side);
      await side.meet(cases);
      for (const each of side.each(cases)) {
        const { course, near, far } = expand(each, cases.indexOf(each));
        const patch = await side.place(each.near, near);
        const remote = await side.take();
        await course.run(remote, patch.data);
        if (direction === 'get') await patch.holds(course.outcome(near, far), 'the target');
        else await patch.scribble();
        await side.peer.flush();
        await side.meet();
        await Promise.all([remote.detach(), patch.free()]);
      }
    },
    async target(side) {
      const cases = await side.meet<Case[]>();
      for (const each of side.each(cases)) {
        const { course, near, far } = expand(each, cases.indexOf(each));
        const expected = direction === 'put' ? course.outcome(far, near) : far;
        const { patch } = await side.offer(each.far, far);
        await side.meet();
        await patch.holds(expected, 'the region');
        await patch.free();
      }
    },
  };
}

function across(near: Shape[], far: Shape[], moves: Move[]): Case[] {
  return pairs(pairs(near, far), moves).map(([[a, b], move]) => ({ near: a, far: b, move }));
}

function plain({ kinds }: Side, moves: Move[]): Case[] {
  return across([BUFFER, ...regions(kinds)], regions(kinds), moves);
}

function bySize(side: Side, direction: Direction): Case[] {
  const { routes } = side.peer.explain();
  return pairs([BUFFER, ...regions(side.kinds)], regions(side.kinds)).flatMap(([near, far]) => {
    const own = routes.filter(
      ({ operation, local, remote }) =>
        operation === direction && local === kindOf(near) && remote === kindOf(far),
    );
    return sizesAround(own, SIZES).map((whole, i) => ({
      near,
      far,
      move: { whole, offset: [0, 1, 16, 4093][i % 4]! },
    }));
  });
}

export const transfers = withPromise(
  'Exactly the bytes that were named move, and when a transfer settles its buffers may be reused.',
  (['put', 'get'] as const).flatMap((direction) => [
    transferring(direction, ' moves any size at any offset, between any kinds of memory', (side) =>
      bySize(side, direction),
    ),
    transferring(direction, ' moves more than any ring or staging pool holds', (side) =>
      across(regions(side.kinds), regions(side.kinds), [{ whole: (17 << 20) + 5, offset: 3 }]),
    ),
    transferring(direction, ' works on buffers, regions, subregions and mixed lists', ({ kinds }) =>
      across(everyShape(kinds), exportable(kinds), [
        { whole: 5, offset: 2 },
        { whole: 300_007, offset: 9 },
      ]),
    ),
    transferring(direction, 'Pages moves shuffled pages of any size', (side) =>
      plain(side, [
        ...PAGE_SIZES.map((pageBytes) => ({ pages: 37, pageBytes })),
        { pages: 0, pageBytes: 8 },
        { pages: 1, pageBytes: 512 },
        { pages: 3000, pageBytes: 48 },
        { pages: 2, pageBytes: (1 << 20) + 7 },
      ]),
    ),
    transferring(direction, 'Pages works at any alignment, and on lists', ({ kinds }) =>
      across(everyShape(kinds), exportable(kinds), [{ pages: 19, pageBytes: 1024 }]),
    ),
    transferring(direction, 'Ranges moves pieces of any size, empty ones too', (side) => [
      ...plain(side, [
        { ranges: 0, longest: 1 },
        { ranges: 200, longest: 40 },
        { ranges: 9, longest: 150_000 },
      ]),
      ...across([LIST], exportable(side.kinds), [{ ranges: 30, longest: 3000 }]),
    ]),
  ]),
);
