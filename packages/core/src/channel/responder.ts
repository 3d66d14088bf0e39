import { type HawserError, ignore, toHawserError, violation } from '../errors.js';
import type { Block, DeviceBlock } from '../memory/block.js';
import {
  applyAtomic,
  type Atomic,
  checkWordOffset,
  widthOf,
  type Word,
  wordIn,
} from '../memory/words.js';
import type { Ledger } from '../observe/stats.js';
import { UNSTOPPABLE } from '../progress/cancellation.js';
import { DONE } from '../progress/pacer.js';
import { Activity } from '../progress/waiting.js';
import type { PacketQueue } from './packet-queue.js';
import { encodeError, NO_BYTES, Packet } from './packets.js';
import type { Landing } from '../provider/peer-link.js';
import type { Plan } from '../provider/plan.js';
import type { Services } from '../services.js';
import { outOfRange } from '../arguments.js';
import { isHost, isLendable, ViewPlace } from '../memory/places.js';
import { ReusedBuffer } from '../memory/reused-buffer.js';
import { contiguous, planOf } from '../transfer/plans.js';
import type { Offload } from './offload.js';
import { type Exposure, readOnly, staleKey } from './exposure.js';
import {
  decodeAtomic,
  decodeExtent,
  encodeWord,
  type Extent,
  EXTENT_BYTES,
  isMessageExposure,
  MAX_RELAY_BYTES,
  MAX_REQUESTS,
  peekPlainPut,
  WINDOW_BYTES,
} from './requests.js';

/** A reply's bytes, or a way to find them when there is room to send. */
type Reply = Uint8Array | { read(): Uint8Array; readonly inPlace: boolean };

interface Owner {
  readonly services: Services;
  readonly ledger: Ledger;
  readonly exposures: { get(key: number): Exposure | undefined };
}

/** The end of the queue of atomics on each block of device memory. */
const lastAtomic = new WeakMap<DeviceBlock, Promise<unknown>>();

/** Where a reply's pages are gathered. A transport copies them before the next reply is read. */
const gathered = new ReusedBuffer();

/** Serves one channel's emulated put, get and atomics. Bounds and access are checked here again. */
export class Responder {
  readonly unanswered = new Activity();
  /** How many requests have come. */
  requests = 0;
  /** How many bytes those that are unanswered move, unless they are relayed. */
  private held = 0;

  constructor(
    private readonly packets: PacketQueue,
    private readonly channel: { readonly packetBytes: number; readonly maxRequests: number },
    private readonly owner: Owner,
  ) {}

  onPut(id: number, packet: Buffer): void {
    const request = decodeExtent(packet);
    if (request.data.length !== request.count * request.pieceBytes)
      throw violation('a put of the wrong length');
    this.serve(id, request, 'put', request.data.length, ({ span: { place, offset } }) => {
      const { mover, watches } = this.owner.services;
      const plan = toPlan(request, offset, 'target');
      const written = (): Uint8Array => {
        watches.touch();
        return NO_BYTES;
      };
      if (!isHost(place)) {
        return mover
          .move(place, new ViewPlace(Buffer.from(request.data)), plan, UNSTOPPABLE)
          .then(written);
      }
      mover.copier.copyNow(place, new ViewPlace(request.data), plan);
      return written();
    });
  }

  /** Gives the place for a valid put of one piece. Any other is left for `onPut` to serve or refuse. */
  landPut(id: number, head: Buffer, length: number): Landing | undefined {
    const put = peekPlainPut(head, length);
    const exposure = put && this.owner.exposures.get(put.exposure);
    if (exposure?.access !== 'read-write' || this.full) return undefined;
    const { offset, byteLength } = put!;
    const { place, offset: base, byteLength: size } = exposure.span;
    if (!isLendable(place) || offset + byteLength > size) return undefined;
    this.admit(exposure, 0);
    return {
      skip: EXTENT_BYTES,
      from: (done) => place.part(base + offset + done, byteLength - done),
      end: (whole) => {
        this.owner.services.watches.touch();
        if (whole) this.owner.ledger.serve('put', byteLength);
        if (whole) this.answer(id, NO_BYTES, exposure, 0);
        else this.dismiss(exposure, 0);
      },
    };
  }

  onGet(id: number, packet: Buffer): void {
    const request = decodeExtent(packet);
    const size = request.count * request.pieceBytes;
    if (size > this.channel.packetBytes) throw violation('a get that no packet can answer');
    this.serve(id, request, 'get', size, ({ span: { place, offset }, guard }) => {
      const { mover } = this.owner.services;
      if (!isHost(place)) {
        const data = Buffer.allocUnsafe(size);
        const plan = toPlan(request, offset, 'source');
        return mover.move(new ViewPlace(data), place, plan, guard).then(() => data);
      }
      const inPlace = request.pages === undefined;
      const read = (): Uint8Array => {
        guard.check();
        if (inPlace) return place.part(offset + request.offset, size);
        const data = gathered.take(size);
        mover.copier.copyNow(new ViewPlace(data), place, toPlan(request, offset, 'source'));
        return data;
      };
      return { read, inPlace };
    });
  }

  onRelay(name: 'put' | 'get', id: number, packet: Buffer, offload: Offload): void {
    const request = decodeExtent(packet);
    const size = request.count * request.pieceBytes;
    if (request.data.length !== 4 || size > MAX_RELAY_BYTES) throw violation('a malformed relay');
    const loan = request.data.readUInt32LE();
    const work = async ({ span: { place, offset }, guard }: Exposure): Promise<Reply> => {
      const plan = toPlan(request, offset, name === 'put' ? 'target' : 'source');
      await offload.carry(loan, { isPut: name === 'get', near: place, plan, guard });
      if (name === 'put') this.owner.services.watches.touch();
      return NO_BYTES;
    };
    this.serve(id, request, name, size, work, request.pages?.byteLength ?? 0);
  }

  onAtomic(id: number, packet: Buffer): void {
    const atomic = decodeAtomic(packet);
    this.serve(
      id,
      { exposure: atomic.exposure, end: 0 },
      'atomic',
      widthOf(atomic.value),
      ({ span, misalignment }) => {
        const offset =
          span.offset + checkWordOffset(atomic.offset, atomic.value, span.byteLength, misalignment);
        // Only regions can be written to.
        const block = span.place as Block;
        const done = (word: Word): Uint8Array => {
          this.owner.services.watches.touch();
          return encodeWord(word);
        };
        if (block.sort === 'device') return this.onDevice(block, offset, atomic).then(done);
        return done(applyAtomic(wordIn(block.part(offset, widthOf(atomic.value))), 0, atomic));
      },
    );
  }

  /** Read, change, write, one at a time. It is atomic among peers, though not against kernels. */
  private onDevice(block: DeviceBlock, offset: number, atomic: Atomic): Promise<Word> {
    const { mover } = this.owner.services;
    const width = widthOf(atomic.value);
    const result = (lastAtomic.get(block) ?? DONE).then(async () => {
      const bytes = new Uint8Array(new ArrayBuffer(width));
      await mover.move(new ViewPlace(bytes), block, contiguous(0, offset, width), UNSTOPPABLE);
      const before = applyAtomic(wordIn(bytes), 0, atomic);
      // A swap that found another value must not overwrite a put that has landed since.
      if (wordIn(bytes)[0] === before) return before;
      await mover.move(block, new ViewPlace(bytes), contiguous(offset, 0, width), UNSTOPPABLE);
      return before;
    });
    lastAtomic.set(block, result.catch(ignore));
    return result;
  }

  private serve(
    id: number,
    { exposure: key, end }: { exposure: number; end: number },
    name: 'put' | 'get' | 'atomic',
    byteLength: number,
    work: (exposure: Exposure) => Reply | Promise<Reply>,
    held = byteLength,
  ): void {
    if (this.full) throw violation('more requests than it may');
    const exposure = this.owner.exposures.get(key);
    this.admit(exposure, held);
    const answer = (reply: Reply | HawserError): void => this.answer(id, reply, exposure, held);
    try {
      if (exposure === undefined) throw staleKey();
      exposure.guard.check();
      if (name !== 'get' && exposure.access === 'read') throw readOnly();
      if (end > exposure.span.byteLength) throw outOfRange('The request reaches past the region.');
      const reply = work(exposure);
      // The body of a long message counts as its send.
      if (!isMessageExposure(key)) this.owner.ledger.serve(name, byteLength);
      if (reply instanceof Promise) reply.then(answer, (error: unknown) => answer(refusal(error)));
      else answer(reply);
    } catch (error) {
      answer(refusal(error));
    }
    this.owner.services.engine.keepSpinning();
  }

  private answer(
    id: number,
    reply: Reply | HawserError,
    exposure: Exposure | undefined,
    held: number,
  ): void {
    const { packets } = this;
    const send = (): boolean => {
      if (reply instanceof Uint8Array)
        return packets.send(Packet.reply, id, reply, undefined, true);
      if (reply instanceof Error) return packets.send(Packet.refusal, id, encodeError(reply));
      // The exposure's block is held until the peer lets go, which is after it has this reply.
      const lent =
        reply.inPlace &&
        isLendable(exposure!.span.place) &&
        !packets.immediate &&
        !exposure!.guard.cancellable;
      exposure!.lent ||= lent;
      try {
        return packets.send(Packet.reply, id, reply.read(), undefined, lent);
      } catch (error) {
        return packets.send(Packet.refusal, id, encodeError(refusal(error)));
      }
    };
    const attempt = (): boolean => {
      if (!send()) return false;
      this.dismiss(exposure, held);
      return true;
    };
    packets.add({ guard: undefined, attempt, fail: () => this.dismiss(exposure, held) });
  }

  private get full(): boolean {
    const most = this.held < 2 * WINDOW_BYTES ? this.channel.maxRequests : MAX_REQUESTS;
    return this.unanswered.count >= most;
  }

  private admit(exposure: Exposure | undefined, held: number): void {
    this.held += held;
    this.requests++;
    this.unanswered.enter();
    exposure?.requests.enter();
  }

  private dismiss(exposure: Exposure | undefined, held: number): void {
    this.held -= held;
    this.unanswered.leave();
    exposure?.requests.leave();
  }
}

function refusal(error: unknown): HawserError {
  return toHawserError(error, 'HAWSER_NO_DEVICE', "reach the owner's memory");
}

function toPlan(
  { count, pieceBytes, offset, pages }: Extent,
  base: number,
  side: 'target' | 'source',
): Plan {
  return side === 'target'
    ? planOf(count, pieceBytes, base + offset, pages, 0, undefined)
    : planOf(count, pieceBytes, 0, undefined, base + offset, pages);
}
