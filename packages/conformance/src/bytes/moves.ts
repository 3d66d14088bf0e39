import type { Data, RemoteRegion } from '@hawser/core';
import { dice, shuffled } from './seeded.js';

/** Describes which bytes go where, as plain data from which both sides compute the same layout. */
export type Move =
  | { readonly whole: number; readonly offset: number }
  | { readonly pages: number; readonly pageBytes: number }
  | { readonly ranges: number; readonly longest: number };

export type Direction = 'put' | 'get';

export interface Course {
  readonly nearBytes: number;
  readonly farBytes: number;
  /** What the target should hold after the move. */
  outcome(target: Uint8Array, source: Uint8Array): Uint8Array;
  /** Does the move, and then overwrites its index arrays, as a caller may. */
  run(remote: RemoteRegion, data: Data): Promise<void>;
}

interface Layout {
  readonly nearBytes: number;
  readonly farBytes: number;
  readonly near: Uint32Array;
  readonly far: Uint32Array;
  readonly lengths: Uint32Array;
  /** How many bytes one step of `near` or `far` is. */
  readonly unit: number;
}

function layOut(move: Move): Layout {
  if ('whole' in move) {
    const { whole, offset } = move;
    const [near, far, lengths] = [Uint32Array.of(0), Uint32Array.of(offset), Uint32Array.of(whole)];
    return { nearBytes: whole, farBytes: whole + 2 * offset, near, far, lengths, unit: 1 };
  }
  const count = 'pages' in move ? move.pages : move.ranges;
  const slot = 'pages' in move ? move.pageBytes : move.longest + 16;
  // Each side has slots that are not moved, and a few bytes after the last, to catch stray writes.
  const sizes = { nearBytes: (count + 2) * slot + 3, farBytes: (count + 5) * slot + 1 };
  const near = shuffled(1, count + 2).slice(0, count);
  const far = shuffled(2, count + 5).slice(0, count);
  if ('pages' in move) return { ...sizes, near, far, lengths: near.map(() => slot), unit: slot };
  const roll = dice(count);
  const within = (index: number): number => index * slot + roll(16);
  const lengths = near.map((_, i) => (i % 7 === 3 ? 0 : 1 + roll(move.longest)));
  return { ...sizes, near: near.map(within), far: far.map(within), lengths, unit: 1 };
}

export function courseOf(direction: Direction, move: Move): Course {
  const { nearBytes, farBytes, near, far, lengths, unit } = layOut(move);
  const [from, to] = direction === 'put' ? [near, far] : [far, near];
  return {
    nearBytes,
    farBytes,
    outcome(target, source) {
      const result = target.slice();
      for (const [i, length] of lengths.entries()) {
        const start = from[i]! * unit;
        result.set(source.subarray(start, start + length), to[i]! * unit);
      }
      return result;
    },
    async run(remote, data) {
      const lent = { from: from.slice(), to: to.slice() };
      if ('whole' in move) await remote[direction](data, move.offset);
      else if ('pages' in move)
        await remote[`${direction}Pages`](data, { ...lent, pageBytes: unit });
      else await remote[`${direction}Ranges`](data, { ...lent, lengths });
      lent.from.fill(0);
      lent.to.fill(0);
    },
  };
}
