import { invalid } from '../errors.js';
import type { Cancellation } from '../progress/cancellation.js';
import { pacer } from '../progress/pacer.js';
import type { Watches } from '../progress/watches.js';
import type { Mover } from './mover.js';
import { show } from '../arguments.js';
import { ViewPlace } from '../memory/places.js';
import { contiguous } from './plans.js';
import type { Block } from '../memory/block.js';
import {
  type Comparison,
  comparisons,
  loadFor,
  widthOf,
  type Word,
  wordIn,
} from '../memory/words.js';

/** The caller holds the block, and cancels the wait if its region is freed. */
export function waitForWord(
  { watches, mover }: { readonly watches: Watches; readonly mover: Mover },
  block: Block,
  offset: number,
  comparison: Comparison,
  value: Word,
  cancellation: Cancellation,
): Promise<Word> {
  if (!Object.hasOwn(comparisons, comparison)) {
    const known = Object.keys(comparisons).join(' ');
    throw invalid(`${show(comparison)} is not a comparison. Use one of: ${known}`);
  }
  const holds = comparisons[comparison];
  const width = widthOf(value);

  if (block.sort === 'device') {
    const copy = new Uint8Array(new ArrayBuffer(width));
    return watches.afterEachWrite(async (written) => {
      await mover.move(new ViewPlace(copy), block, contiguous(0, offset, width), cancellation);
      const seen = loadFor(wordIn(copy), value);
      if (holds(seen, value)) return seen;
      await cancellation.race(written);
      return undefined;
    });
  }

  const word = wordIn(block.part(offset, width));
  const first = loadFor(word, value);
  if (holds(first, value)) return pacer.finishWith(first, 0);
  return new Promise((resolve, reject) => {
    const stop = watches.until(() => {
      const seen = loadFor(word, value);
      if (!holds(seen, value)) return false;
      resolve(seen);
      return true;
    });
    cancellation.onCancel((error) => {
      stop();
      reject(error);
    });
  });
}
