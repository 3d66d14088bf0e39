// Finds out what another library's pointer points into.
import { HawserError } from '@hawser/core/provider';
import { driver } from './driver.js';
import { type Gpu, gpu, gpus } from './gpus.js';
import type { Sort } from './key.js';

/** One allocation of the driver's, or the VMM chunks that a range touches. */
export interface Extent {
  readonly gpu: Gpu;
  readonly sort: Sort;
  readonly base: bigint;
  /** Of each chunk, or of the one allocation. */
  readonly sizes: readonly number[];
  /** Unique to this allocation, even if another has had the same addresses. */
  readonly identity: string;
}

const DOING = 'find GPU memory at that address';

function partAt(address: bigint): Extent | undefined {
  const facts = driver(DOING, (native) => native.cudaDescribe(address), 'HAWSER_INVALID_ARGUMENT');
  if (facts === undefined) return undefined;
  const on = gpu(facts.ordinal);
  const { base, size } = driver(
    DOING,
    (native) => native.cudaRangeOf(on.handle, address),
    'HAWSER_INVALID_ARGUMENT',
  );
  const sort = facts.managed ? 'managed' : facts.pooled ? 'pool' : facts.ipc ? 'ipc' : 'vmm';
  return { gpu: on, sort, base, sizes: [size], identity: `${base} ${size} ${facts.bufferId};` };
}

export function survey(address: bigint, byteLength: number): Extent {
  gpus();
  const first = partAt(address);
  if (first === undefined) {
    const message = `No GPU has memory at 0x${address.toString(16)}. Pinned memory is wrapped as host memory.`;
    throw new HawserError('HAWSER_INVALID_ARGUMENT', message);
  }
  const sizes = [...first.sizes];
  let { identity } = first;
  for (let end = first.base + BigInt(sizes[0]!); end - address < byteLength;) {
    const next = first.sort === 'vmm' ? partAt(end) : undefined;
    if (next?.sort !== 'vmm' || next.gpu !== first.gpu) {
      const message = `${byteLength} bytes were named, but the GPU allocation ends after ${end - address}.`;
      throw new HawserError('HAWSER_OUT_OF_RANGE', message);
    }
    sizes.push(next.sizes[0]!);
    identity += next.identity;
    end += BigInt(next.sizes[0]!);
  }
  return { ...first, sizes, identity };
}
