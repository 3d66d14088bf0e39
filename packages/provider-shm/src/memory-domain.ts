import { isMainThread } from 'node:worker_threads';
import {
  type Access,
  type Allocation,
  type Descriptor,
  HawserError,
  type MemoryDomain,
  type PackedKey,
  type Parcel,
  type PeerLink,
  type RemoteAllocation,
  type RemoteKey,
} from '@hawser/core/provider';
import { MappedFile, Segment } from '@hawser/native';
import { CrossMemoryKey, describeForAttach } from './cross-memory.js';

/** A peer's segment or file. */
class SegmentKey implements RemoteKey {
  readonly mapping: Segment | MappedFile;
  private readonly segment: Descriptor;

  constructor(
    segment: Descriptor,
    private readonly remote: RemoteAllocation,
    private readonly isFile: boolean,
  ) {
    this.mapping = this.mapOf(segment);
    if (this.mapping instanceof Segment) this.mapping.neverWritten = remote.access === 'read';
    this.segment = segment.share();
  }

  map(): Allocation {
    return this.mapOf(this.segment);
  }

  release(): void {
    this.segment.close();
  }

  /** A private mapping still follows the owner's stores, for every page that it has not written to. */
  private mapOf(segment: Descriptor): Segment | MappedFile {
    const { byteLength, access } = this.remote;
    return this.isFile
      ? MappedFile.open(segment, byteLength)
      : Segment.open(segment, byteLength, access === 'read-write');
  }
}

/** Segments and files are mapped by the peer. Other memory goes by cross-memory attach. */
export class ShmDomain implements MemoryDomain {
  readonly kinds = ['host'];

  constructor(private readonly crossMemoryAttach: boolean) {}

  pack(allocation: Allocation, access: Access): PackedKey {
    if (allocation instanceof Segment) return { descriptors: [allocation.descriptor] };
    if (allocation instanceof MappedFile)
      return { details: { file: true }, descriptors: [allocation.descriptor] };
    this.checkCrossMemory();
    if (allocation.address === 0n && allocation.byteLength > 0) {
      const message =
        'This runtime cannot keep a buffer from being transferred. Allocate the region instead of registering it.';
      throw new HawserError('HAWSER_UNSUPPORTED', message);
    }
    if (access === 'read-write' && !isMainThread) {
      const message =
        "A worker's buffers are freed when it ends, even under a peer's write. Allocate the region instead of registering it.";
      throw new HawserError('HAWSER_UNSUPPORTED', message);
    }
    return { details: describeForAttach(allocation) };
  }

  unpack({ details, descriptors }: Parcel, remote: RemoteAllocation, link: PeerLink): RemoteKey {
    const isFile = (details as { file?: unknown } | null | undefined)?.file === true;
    if (descriptors?.[0] !== undefined) return new SegmentKey(descriptors[0], remote, isFile);
    this.checkCrossMemory();
    return new CrossMemoryKey(details, link);
  }

  private checkCrossMemory(): void {
    if (this.crossMemoryAttach) return;
    throw new HawserError('HAWSER_UNSUPPORTED', 'The setting shm.crossMemoryAttach is off.');
  }
}
