import {
  type Endpoint,
  HawserError,
  type Parcel,
  type PeerLink,
  type Plan,
  type Poller,
  type Progress,
} from '@hawser/core/provider';
import { countView, Mapping, Segment, uncountView } from '@hawser/native';
import type { CrossMemoryKey } from './cross-memory.js';
import { RingReader, ringBytes, RingWriter } from './ring.js';
import { MAX_RING_BYTES, MIN_RING_BYTES } from './settings.js';

const NOT_BLOCKED = -1;

/** A ring in each direction. Each side makes the one that it reads. */
export class ShmEndpoint implements Endpoint, Poller {
  readonly address: Parcel;
  private readonly reader: RingReader;
  private writer: RingWriter | undefined = undefined;
  private readonly cleanUps: (() => void)[] = [];
  /** The length of the packet that last found the ring full. */
  private blocked = NOT_BLOCKED;

  constructor(
    private readonly link: PeerLink,
    private readonly progress: Progress,
    size: number,
  ) {
    const segment = Segment.create(size);
    this.reader = new RingReader(this.viewOf(segment), link);
    this.address = { details: size, descriptors: [segment.descriptor] };
  }

  connect({ details: size, descriptors }: Parcel): void {
    // A peer that sends packets only on the control link offers no ring, and does not use ours.
    if (size === undefined) return this.close();
    if (
      typeof size !== 'number' ||
      size !== ringBytes(size) ||
      size < MIN_RING_BYTES ||
      size > MAX_RING_BYTES
    ) {
      throw new HawserError('HAWSER_PROTOCOL', 'The peer offered a ring of an impossible size.');
    }
    this.writer = new RingWriter(this.viewOf(new Mapping(descriptors?.[0], size, true)));
    this.cleanUps.push(this.progress.add(this, this.link));
  }

  send(type: number, word: number, payload: Uint8Array, prefix?: Uint8Array): boolean {
    if (this.writer!.write(type, word, payload, prefix)) {
      this.link.wake();
      return true;
    }
    this.blocked = payload.length + (prefix?.length ?? 0);
    this.progress.stir();
    return false;
  }

  deliverNext(type: number, word: number | undefined): 'delivered' | 'nothing' | 'other' {
    return this.reader.readIf(type, word);
  }

  putNow(target: CrossMemoryKey, source: Uint8Array, { targetOffset }: Plan): void {
    target.copy(source, targetOffset, true);
  }

  getNow(target: Uint8Array, source: CrossMemoryKey, { sourceOffset }: Plan): void {
    source.copy(target, sourceOffset, false);
  }

  poll(): boolean {
    try {
      const received = this.reader.read();
      if (this.blocked === NOT_BLOCKED || !this.writer!.hasRoom(this.blocked)) return received;
      this.blocked = NOT_BLOCKED;
      this.link.resume();
      return true;
    } catch (error) {
      this.link.fail(error as HawserError);
      return false;
    }
  }

  close(): void {
    for (const cleanUp of this.cleanUps.splice(0)) cleanUp();
  }

  private viewOf(mapping: Mapping): Uint8Array {
    const view = mapping.openView(0, mapping.byteLength);
    countView(mapping.byteLength);
    this.cleanUps.push(() => {
      mapping.closeView(view);
      uncountView(mapping.byteLength);
      mapping.free();
    });
    return view;
  }
}
