import { type Allocation, Fifo, type HawserError, type Plan } from '@hawser/core/provider';
import { fabricAddon } from '@hawser/native';
import { type Chunk, chunksOf } from './chunks.js';
import type { Destination } from './destination.js';
import { fromCall } from './errors.js';
import type { Lane } from './lanes.js';
import type { Entry } from './registration-cache.js';
import type { Station } from './station.js';

const MAX_CHUNKS = 256;
const MAX_BYTES_PER_LANE = 8 << 20;
/** A completion is due, and waking for it would cost more than polling this long. */
export const LINGER_MICROSECONDS = 1000;

export interface Request {
  readonly write: boolean;
  readonly local: Allocation;
  readonly lanes: readonly Lane[];
  readonly plan: Plan;
  /** Asked as a write of one chunk starts, for data that its target is to be handed. */
  readonly remoteData?: () => number | undefined;
  /** Told of each write as it starts. */
  readonly onWrite?: (lane: Lane, remoteOffset: number) => void;
}

interface Transfer {
  readonly request: Request;
  readonly entry: Entry;
  readonly chunks: Iterator<Chunk, undefined>;
  readonly settle: (error: HawserError | undefined) => void;
  /** Its chunks in flight, and one more while it is in the queue. */
  holds: number;
  error: HawserError | undefined;
  abandoned: boolean;
}

/** The reads and writes to one peer: in chunks, across NICs, and within a window. */
export class Transfers {
  private readonly queue = new Fifo<Transfer>();
  private chunks = 0;
  private bytes = 0;
  private turn = 0;
  private error: HawserError | undefined;

  constructor(
    private readonly station: Station,
    private readonly destination: Destination,
  ) {}

  get busy(): boolean {
    return this.chunks > 0;
  }

  /** A write resolves once the peer's NIC has it. */
  start(request: Request): Promise<void> {
    const { fabric, cache } = this.station;
    return new Promise((resolve, reject) => {
      this.queue.push({
        request,
        entry: cache.acquire(request.local, 'local'),
        chunks: chunksOf(request.plan, request.lanes.length, fabric.maxTransfer),
        settle: (error) => (error ? reject(error) : resolve()),
        holds: 1,
        error: undefined,
        abandoned: false,
      });
      this.pump();
    });
  }

  /** Nothing more starts. What has started settles as it ends. */
  stop(error: HawserError): void {
    this.error ??= error;
    this.pump();
  }

  private pump(): void {
    for (let transfer; (transfer = this.queue.peek());) {
      transfer.error ??= this.error;
      const full =
        this.chunks >= MAX_CHUNKS ||
        this.bytes >= MAX_BYTES_PER_LANE * transfer.request.lanes.length;
      if (full && transfer.error === undefined) return;
      const chunk = transfer.error ? undefined : transfer.chunks.next().value;
      if (chunk === undefined) {
        this.leave(this.queue.shift()!);
        continue;
      }
      try {
        this.post(transfer, chunk);
      } catch (error) {
        transfer.error = fromCall(error, 'start a transfer', 'HAWSER_PEER_LOST');
      }
    }
  }

  private post(transfer: Transfer, { targetOffset, sourceOffset, byteLength }: Chunk): void {
    const { fabric, cache, dispatcher } = this.station;
    const { write, lanes, plan, remoteData, onWrite } = transfer.request;
    const lane = lanes[(this.turn = (this.turn + 1) & 0x3fff_ffff) % lanes.length]!;
    const { rail, door } = lane;
    const route = this.destination.route(rail, door.rail);
    const registration = cache.on(transfer.entry, rail);
    const [near, far] = write ? [sourceOffset, targetOffset] : [targetOffset, sourceOffset];
    const data = byteLength === plan.count * plan.pieceBytes ? remoteData?.() : undefined;
    dispatcher.expect(
      (id) =>
        fabricAddon().fabricTransfer(
          fabric.handle,
          rail.index,
          route.id,
          id,
          write,
          registration.id,
          near,
          byteLength,
          door.base,
          far,
          door.key,
          data,
        ),
      (error, abandoned) => {
        this.chunks--;
        this.bytes -= byteLength;
        transfer.error ??= abandoned
          ? (this.destination.lossOf(lane) ?? this.error ?? error)
          : error;
        transfer.abandoned ||= abandoned;
        // Where we have had the key ended, its refusal says nothing against the route.
        if (error !== undefined && this.destination.lossOf(lane) === undefined)
          dispatcher.routes.fail(route.id, error);
        this.leave(transfer);
        this.pump();
      },
    );
    this.chunks++;
    this.bytes += byteLength;
    transfer.holds++;
    onWrite?.(lane, far);
    dispatcher.progress.stir(LINGER_MICROSECONDS);
  }

  private leave(transfer: Transfer): void {
    if (--transfer.holds > 0) return;
    const { cache } = this.station;
    const { entry, error, abandoned, settle } = transfer;
    if (abandoned) {
      void cache.condemn(entry).then(() => settle(error));
      return;
    }
    cache.release(entry);
    settle(error);
  }
}
