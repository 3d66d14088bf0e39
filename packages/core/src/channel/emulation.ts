import { type HawserError, violation } from '../errors.js';
import type { HostBlock } from '../memory/block.js';
import { HeapAllocation } from '../memory/plain-memory.js';
import { type Atomic, widthOf, type Word } from '../memory/words.js';
import type { Guard } from '../progress/cancellation.js';
import { TaskQueue } from '../progress/task-queue.js';
import { PassingMap } from '../progress/passing-map.js';
import { Deferred } from '../progress/waiting.js';
import type { PacketQueue } from './packet-queue.js';
import { NO_BYTES, Packet } from './packets.js';
import type { Landing } from '../provider/peer-link.js';
import type { Plan } from '../provider/plan.js';
import type { Copier } from '../transfer/copier.js';
import { stagingPool } from '../memory/staging.js';
import { pipeline } from '../transfer/pipeline.js';
import type { Pool } from '../memory/pool.js';
import type { Port } from '../transfer/port.js';
import { type HostPlace, isHost, isLendable, ViewPlace } from '../memory/places.js';
import { chunks, gathering, scattering, sizeOf } from '../transfer/plans.js';
import {
  decodeWord,
  encodeAtomic,
  encodeExtent,
  encodeWord,
  EXTENT_BYTES,
  WINDOW_BYTES,
} from './requests.js';

interface Request {
  readonly guard: Guard;
  /** How much of the window it takes. */
  readonly cost: number;
  readonly replyBytes: number;
  send(packets: PacketQueue, id: number): boolean;
  onReply?(bytes: Buffer): void;
  /** Where the reply belongs, if that is one piece that stays in place. */
  readonly place?: Landing['from'];
}

interface Carrier {
  readonly packetBytes: number;
  readonly maxRequests: number;
  expectPackets(): void;
}

/** Put, get and atomics as requests to the owner, within a window that messages do not share. */
export class Emulation {
  /** Not shared: a buffer is held until the peer answers, and one peer must not stall another. */
  private readonly staging: Pool<HostBlock> = stagingPool((size) => new HeapAllocation(size));
  private readonly waiting = new TaskQueue();
  private readonly pending = new PassingMap<number, [Request, Deferred]>();
  private inFlight = 0;
  private lastId = 0;

  constructor(
    private readonly packets: PacketQueue,
    private readonly carrier: Carrier,
    private readonly copier: Copier,
    /** Takes over the requests that an agent declines. */
    private readonly next?: Emulation,
  ) {}

  get idle(): boolean {
    return this.pending.size === 0;
  }

  port(exposure: number): Port {
    return {
      sort: 'port',
      staging: this.staging,
      accepts: isHost,
      write: (source, plan, guard) =>
        this.inPackets(plan, EXTENT_BYTES, (chunk) =>
          this.put(exposure, source as HostPlace, chunk, guard),
        ),
      read: (target, plan, guard) =>
        this.inPackets(plan, plan.sourcePages ? EXTENT_BYTES : 0, (chunk) =>
          this.get(exposure, target as HostPlace, chunk, guard),
        ),
    };
  }

  async atomic(exposure: number, offset: number, atomic: Atomic, guard: Guard): Promise<Word> {
    let word: Word = 0;
    await this.request({
      guard,
      cost: 0,
      replyBytes: widthOf(atomic.value),
      send: (packets, id) =>
        packets.send(Packet.atomic, id, encodeAtomic(exposure, offset, atomic)),
      onReply: (bytes) => (word = decodeWord(bytes)),
    });
    return word;
  }

  /**
   * Asks the owner to move the bytes itself, between its memory and ours, which we expose as
   * `loan`.
   */
  relay(isPut: boolean, exposure: number, loan: number, plan: Plan, guard: Guard): Promise<void> {
    const { count, pieceBytes } = plan;
    const offset = isPut ? plan.targetOffset : plan.sourceOffset;
    const pages = isPut ? plan.targetPages : plan.sourcePages;
    const extent = encodeExtent(exposure, { count, pieceBytes, offset, pages });
    const type = isPut ? Packet.relayedPut : Packet.relayedGet;
    const send: Request['send'] = (packets, id) => packets.send(type, id, encodeWord(loan), extent);
    return this.request({ guard, cost: extent.length, replyBytes: 0, send });
  }

  onDeclined(id: number): void {
    const [request, done] = this.pending.get(id) ?? [];
    if (request === undefined || done === undefined) throw violation('an answer to no request');
    this.next!.request(request).then(done.resolve, done.reject);
    this.retire(id, request);
  }

  onAnswer(id: number, answer: Buffer | HawserError): void {
    const [request, done] = this.pending.get(id) ?? [];
    if (request === undefined || done === undefined) throw violation('an answer to no request');
    if (answer instanceof Buffer && answer.length !== request.replyBytes) {
      throw violation('an answer of the wrong length');
    }
    try {
      if (!(answer instanceof Buffer)) throw answer as HawserError;
      // Drop the reply to an abandoned request, since its caller may be reusing the memory.
      if (request.guard.error !== undefined) throw request.guard.error;
      request.onReply?.(answer);
      done.resolve();
    } catch (error) {
      done.reject(error);
    }
    this.retire(id, request);
  }

  landReply(id: number, length: number): Landing | undefined {
    const [request, done] = this.pending.get(id) ?? [];
    if (request?.place === undefined || request.replyBytes !== length) return undefined;
    const end = (whole: boolean): void => {
      // A reply is cut short only when the channel closes, which has failed the request already.
      if (!whole) return;
      done!.resolve();
      this.retire(id, request);
    };
    return { skip: 0, from: request.place, end };
  }

  close(error: HawserError): void {
    this.waiting.close(error);
    for (const [, done] of this.pending.drain()) done.reject(error);
    this.inFlight = 0;
    this.staging.close();
  }

  /** `reserved` is what each packet needs beside the bytes and their pages' indices. */
  private inPackets(
    plan: Plan,
    reserved: number,
    request: (chunk: Plan) => Promise<void>,
  ): Promise<void> {
    const room = this.carrier.packetBytes - reserved;
    if (plan.count === 1 && plan.pieceBytes <= room && !plan.sourcePages && !plan.targetPages) {
      return request(plan);
    }
    // Whole cache lines, so that each packet of a long run starts as aligned as the first.
    const parts = chunks(plan, room - (room % 64), Math.floor(room / (plan.pieceBytes + 4)));
    return pipeline(parts, Math.min(64, Math.ceil(WINDOW_BYTES / room)), request);
  }

  private put(exposure: number, source: HostPlace, plan: Plan, guard: Guard): Promise<void> {
    const { count, pieceBytes, targetOffset: offset, targetPages: pages } = plan;
    const size = sizeOf(plan);
    const extent = encodeExtent(exposure, { count, pieceBytes, offset, pages });
    let gathered: Buffer | undefined;
    const send = (packets: PacketQueue, id: number): boolean => {
      if (plan.sourcePages !== undefined && gathered === undefined) {
        gathered = Buffer.allocUnsafe(size);
        this.copier.copyNow(new ViewPlace(gathered), source, gathering(plan));
      }
      const payload = gathered ?? source.part(plan.sourceOffset, size);
      const lent = !!gathered || canLend(source, guard);
      return packets.send(Packet.put, id, payload, extent, lent);
    };
    return this.request({ guard, cost: size, replyBytes: 0, send });
  }

  private get(exposure: number, target: HostPlace, plan: Plan, guard: Guard): Promise<void> {
    const { count, pieceBytes, sourceOffset: offset, sourcePages: pages } = plan;
    const extent = encodeExtent(exposure, { count, pieceBytes, offset, pages });
    const size = sizeOf(plan);
    const place = (done: number): Uint8Array => target.part(plan.targetOffset + done, size - done);
    return this.request({
      guard,
      cost: size,
      replyBytes: size,
      place: canLend(target, guard) && plan.targetPages === undefined ? place : undefined,
      send: (packets, id) => packets.send(Packet.get, id, NO_BYTES, extent),
      onReply: (bytes) => this.copier.copyNow(target, new ViewPlace(bytes), scattering(plan)),
    });
  }

  private request(request: Request): Promise<void> {
    const done = new Deferred();
    const attempt = (): boolean => this.admit(request, done);
    this.waiting.add({ guard: request.guard, attempt, fail: done.reject });
    this.carrier.expectPackets();
    return done.promise;
  }

  /** Hands the request to the packet queue, if the window has room. */
  private admit(request: Request, done: Deferred): boolean {
    if (this.pending.size >= this.carrier.maxRequests || this.inFlight >= WINDOW_BYTES)
      return false;
    do this.lastId = (this.lastId + 1) >>> 0;
    while (this.pending.has(this.lastId));
    const id = this.lastId;
    this.pending.set(id, [request, done]);
    this.inFlight += request.cost;
    this.packets.add({
      guard: request.guard,
      attempt: () => request.send(this.packets, id),
      fail: (error) => {
        done.reject(error);
        this.retire(id, request);
      },
    });
    return true;
  }

  private retire(id: number, request: Request): void {
    if (this.pending.delete(id)) this.inFlight -= request.cost;
    this.waiting.resume();
  }
}

/** A transport cannot stop using lent memory early, so a call that can be cancelled lends none. */
function canLend(place: HostPlace, guard: Guard): boolean {
  return isLendable(place) && (!guard.cancellable || place.pool !== undefined);
}
