import type { Allocation, Plan } from '@hawser/core/provider';
import { isIndex } from './address.js';
import { type Chunk, chunksOf, planOf } from './chunks.js';
import { malformed } from './errors.js';
import { describeDoor, type Keys } from './keys.js';
import type { Door } from './lanes.js';
import type { Mover } from './mover.js';
import type { Fields, Requests } from './requests.js';

/** It keeps a request far below the control link's largest frame. */
const CHUNKS_IN_REQUEST = 4096;

/**
 * Puts that the target's owner does as gets. Where NICs cannot write, libfabric has the target's CPU
 * copy each short write into place, and it cannot copy into every kind of memory.
 */
export class OwnerReads {
  constructor(
    private readonly requests: Requests,
    private readonly keys: Keys,
    private readonly mover: Mover,
    private readonly onWritten: () => void,
  ) {}

  static serve(requests: Requests, reads: Promise<OwnerReads>): void {
    requests.serve('read', reads, (self, request) => self.onRead(request));
  }

  async put(doors: readonly Door[], local: Allocation, plan: Plan): Promise<void> {
    const key = this.keys.pack(local, 'read');
    const ask = (chunks: Chunk[]): Promise<unknown> =>
      this.requests.ask('read', { target: doors.map(describeDoor), source: key.details, chunks });
    try {
      let chunks: Chunk[] = [];
      for (const chunk of chunksOf(plan, 1, Infinity)) {
        if (chunks.push(chunk) < CHUNKS_IN_REQUEST) continue;
        await ask(chunks);
        chunks = [];
      }
      if (chunks.length > 0) await ask(chunks);
    } finally {
      key.release?.();
    }
  }

  private async onRead({ target, source, chunks }: Fields): Promise<void> {
    const allocation = this.keys.writable(target);
    const doors = this.keys.unpack(source, false);
    const fits = ({ targetOffset, sourceOffset, byteLength }: Partial<Chunk>): boolean =>
      isIndex(byteLength, allocation.byteLength + 1) &&
      isIndex(targetOffset, allocation.byteLength - byteLength + 1) &&
      isIndex(sourceOffset, Number.MAX_SAFE_INTEGER - byteLength);
    if (!Array.isArray(chunks) || !chunks.every((chunk) => fits({ ...(chunk as Chunk) })))
      throw malformed('request');
    const reads = (chunks as Chunk[]).map((chunk) =>
      this.mover.get(allocation, doors, planOf(chunk)),
    );
    await Promise.allSettled(reads);
    await Promise.all(reads);
    this.onWritten();
  }
}
