import type { Plan } from '@hawser/core/provider';
import { cudaAddon, type Handle, HostMemory, type Mapping } from '@hawser/native';
import type { Gpu } from './gpus.js';
import { bytesIn, everyPiece, GRANULE, type PlanSide } from './pin-ranges.js';

/** Lends the descriptor that a mapping was made from. */
export function withSegment<T>(host: Mapping, use: (segment: Handle<'descriptor'>) => T): T {
  const segment = cudaAddon().segmentOf(host.handle);
  try {
    return use(segment);
  } finally {
    cudaAddon().release(segment);
  }
}

/**
 * A second mapping of a host segment. GPUs reach the parts of it that are pinned. It is unmapped
 * only when it is unpinned, so it can outlive the first mapping.
 */
export class Alias extends HostMemory {
  beforeFree?: Set<() => void>;
  /** 1 for each granule that is pinned. */
  readonly granules: Uint8Array;
  pins = 0;
  pinnedBytes = 0;
  users = 0;

  constructor(host: Mapping, on: Gpu) {
    const { byteLength, shared } = host;
    super(
      withSegment(host, (segment) =>
        cudaAddon().cudaAliasSegment(on.handle, segment, byteLength, shared),
      ),
      byteLength,
    );
    this.granules = new Uint8Array(Math.ceil(byteLength / GRANULE));
  }

  covers(plans: readonly Plan[], side: PlanSide): boolean {
    if (this.pinnedBytes === this.byteLength) return true;
    const { granules } = this;
    return everyPiece(plans, side, (first, end) => {
      for (let at = first; at < end; at++) if (granules[at] === 0) return false;
      return true;
    });
  }

  /** After a failure, nothing more may be pinned. */
  async pin(ranges: readonly number[]): Promise<void> {
    await cudaAddon().cudaPin(this.handle, ranges);
    for (let i = 0; i < ranges.length; i += 2) {
      const start = ranges[i]!;
      this.granules.fill(1, start / GRANULE, Math.ceil((start + ranges[i + 1]!) / GRANULE));
    }
    this.pins += ranges.length / 2;
    this.pinnedBytes += bytesIn(ranges);
  }

  drop(): Promise<void> {
    for (const undo of this.beforeFree ?? []) undo();
    return cudaAddon().cudaDropAlias(this.handle);
  }
}
