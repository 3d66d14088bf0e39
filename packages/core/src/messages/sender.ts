import type { Connection } from '../peer/connection.js';
import { Operation } from '../progress/operation.js';
import type { Path } from '../channel/channel.js';
import { type HawserError, violation } from '../errors.js';
import { LocalRegion } from '../memory/local-region.js';
import { Exposure } from '../channel/exposure.js';
import { messageExposure } from '../channel/requests.js';
import { Fifo } from '../provider/fifo.js';
import { pacer } from '../progress/pacer.js';
import { PassingMap } from '../progress/passing-map.js';
import { Deferred, Signal } from '../progress/waiting.js';
import type { PriorWork } from '../arguments.js';
import { isHost, type Span, ViewPlace } from '../memory/places.js';
import { contiguous } from '../transfer/plans.js';
import { Batch, MAX_BATCHED_BYTES } from './batch.js';
import type { Choice } from '../selection/message-protocol.js';
import type { Envelope } from './envelope.js';
import { MESSAGE_OVERHEAD, Packet } from '../channel/packets.js';
import { writeMessage } from './write-message.js';

export interface Outgoing {
  readonly source: Span;
  readonly tag: number;
  readonly synchronous: boolean;
  readonly after: PriorWork | undefined;
}

interface Queued extends Outgoing {
  readonly operation: Operation<void>;
  readonly done: Deferred;
}

const MAX_ID = 0x7fff_ffff;

/** Sends one peer's messages, in order and within its credit. */
export class Outbox {
  /** How many messages are out, and how many packets the lane had taken after the last. */
  count = 0;
  lastPacket = 0;
  private credit = 0;
  private runtInFlight = 0;
  private lastId = 0;
  private working = false;
  private readonly queue = new Fifo<Queued | Batch>();
  /** The last in the queue, if that is a batch. */
  private newest: Batch | undefined = undefined;
  private readonly unfinished = new PassingMap<number, Deferred<HawserError | undefined>>();
  private readonly changed = new Signal();

  constructor(private readonly connection: Connection) {}

  /** The whole of an eager send, if nothing stands in its way. */
  sendNow(bytes: Uint8Array, tag: number): boolean {
    const { lane, planner } = this.connection;
    return (
      !this.working && bytes.length <= planner.eagerLimit && lane.idle && this.write(bytes, tag)
    );
  }

  /** The same from a region, unless the peer is to read that for itself. */
  sendRegionNow(source: LocalRegion, tag: number): boolean {
    return !this.working && !source.freed && this.writeIfEager(source, tag);
  }

  /** Queues a copy of a small message, while the scheduler is clear. */
  sendSoon(bytes: Uint8Array, tag: number): Promise<void> | undefined {
    const { connection, newest } = this;
    const { scheduler, planner } = connection;
    if (bytes.length > Math.min(MAX_BATCHED_BYTES, planner.eagerLimit)) return undefined;
    if (newest !== undefined && !newest.full && scheduler.isCurrent(newest.operation)) {
      newest.add(bytes, tag);
      return newest.operation.result.promise;
    }
    const batch = new Batch();
    batch.add(bytes, tag);
    batch.operation = new Operation(connection, 'send', undefined, [], () => this.enqueue(batch));
    batch.operation.ledger = planner.main.ledger;
    return scheduler.submit(batch.operation);
  }

  send(operation: Operation<void>, { source, tag, synchronous, after }: Outgoing): Promise<void> {
    const done = new Deferred();
    operation.onStop = done.reject;
    return this.enqueue({ source, tag, synchronous, after, operation, done });
  }

  onCredit(credit: number): void {
    this.credit += credit;
    this.changed.raise();
  }

  onFinish(id: number, error: HawserError | undefined): void {
    const finish = this.unfinished.get(id);
    if (finish === undefined) throw violation('an answer to no message');
    this.unfinished.delete(id);
    finish.resolve(error);
  }

  fail(error: HawserError): void {
    for (const finish of this.unfinished.drain()) finish.resolve(error);
    this.changed.raise();
  }

  private enqueue(next: Queued | Batch): Promise<void> {
    this.queue.push(next);
    this.newest = next instanceof Batch ? next : undefined;
    if (!this.working) void this.work();
    return next.done.promise;
  }

  private write(bytes: Uint8Array, tag: number): boolean {
    const { lane, planner } = this.connection;
    const cost = bytes.length + MESSAGE_OVERHEAD;
    if (cost > this.credit || !lane.send(Packet.message, tag, bytes)) return false;
    this.credit -= cost;
    this.sent();
    planner.main.eagerSends.count(bytes.length);
    return true;
  }

  private writeIfEager(source: Span, tag: number): boolean {
    const { lane, planner } = this.connection;
    const { place, offset, byteLength } = source;
    if (!isHost(place) || byteLength > planner.eagerLimit || !lane.idle) return false;
    if (source instanceof LocalRegion && this.isExportable(source)) {
      const { protocol, chosen } = planner.plan('host', true, byteLength, this.runtInFlight);
      if (protocol !== 'eager' || chosen.offer !== planner.main) return false;
    }
    return this.write(place.part(offset, byteLength), tag);
  }

  /**
   * Takes no microtask, so the queue can empty before its callers send again. Otherwise one full ring
   * would keep them queueing for good.
   */
  private announceNow({ source, tag, synchronous, after, operation, done }: Queued): boolean {
    operation.check();
    if (synchronous || after !== undefined || !this.writeIfEager(source, tag)) return false;
    pacer.charge(source.byteLength);
    done.resolve();
    return true;
  }

  private sent(): void {
    this.count++;
    this.lastPacket = this.connection.lane.sent;
  }

  private async work(): Promise<void> {
    this.working = true;
    for (let message; (message = this.queue.shift());) {
      try {
        if (message instanceof Batch) await this.writeBatch(message);
        else if (!this.announceNow(message)) await this.announce(message);
      } catch (error) {
        message.done.reject(error);
      }
      pacer.charge(1024);
      if (pacer.overdue && this.queue.size > 0) await pacer.result;
    }
    this.working = false;
  }

  private async writeBatch(batch: Batch): Promise<void> {
    while (batch.payload !== undefined) {
      await this.awaitCredit(batch.payload.length, batch.operation);
      const paused = new Deferred();
      this.connection.lane.write((error) => {
        if (error !== undefined) paused.reject(error);
        while (!error && batch.payload && this.write(batch.payload, batch.tag)) batch.advance();
        if (!error && batch.payload && this.hasCredit(batch.payload.length)) return false;
        paused.resolve();
        return true;
      });
      await paused.promise;
    }
    if (this.newest === batch) this.newest = undefined;
    batch.done.resolve();
  }

  private isExportable(region: LocalRegion): boolean {
    return region.origin !== 'mapped' && region.roots === this.connection.services.regions;
  }

  private hasCredit(byteLength: number): boolean {
    return this.credit >= byteLength + MESSAGE_OVERHEAD;
  }

  private async awaitCredit(byteLength: number, operation: Operation<void>): Promise<void> {
    operation.check();
    while (!this.hasCredit(byteLength)) {
      this.connection.lane.post(Packet.blocked, byteLength + MESSAGE_OVERHEAD);
      await this.changed.next();
      operation.check();
    }
  }

  /** Sends what goes unasked. The next message may follow once this has resolved. */
  private async announce(message: Queued): Promise<void> {
    const { connection } = this;
    const { operation, source } = message;
    operation.onStop = () => this.changed.raise();
    if (message.after !== undefined)
      await operation.waitForWork(message.after, source.place, 'host');

    const region = source instanceof LocalRegion && this.isExportable(source) ? source : undefined;
    const plan = connection.planner.plan(
      source.place.kind,
      !!region,
      source.byteLength,
      this.runtInFlight,
    );
    const path = plan.chosen.offer;
    operation.ledger = path.ledger;
    if (!this.hasCredit(plan.inline)) await this.awaitCredit(plan.inline, operation);
    const inline = await this.onHost(source, plan.inline, operation);
    const envelope = this.envelope(message, plan, path, region);
    operation.check();
    this.credit -= plan.inline + MESSAGE_OVERHEAD;
    const written = writeMessage(
      connection.lane,
      connection.planner.main.packetBytes,
      message.tag,
      envelope,
      inline,
      operation,
      () => this.sent(),
    );
    operation.onStop = () => connection.lane.resume();
    const finished = envelope?.id ? this.awaitFinish(message, envelope, written) : written;
    finished.then(() => {
      path.ledger.tally('send', plan.protocol).count(source.byteLength);
      message.done.resolve();
    }, message.done.reject);
    await written.then(
      () => operation.arrived(),
      () => (this.credit += plan.inline + MESSAGE_OVERHEAD),
    );
  }

  private async onHost(
    source: Span,
    byteLength: number,
    operation: Operation<void>,
  ): Promise<ViewPlace> {
    const { place, offset } = source;
    if (isHost(place)) return new ViewPlace(place.part(offset, byteLength));
    const copy = new ViewPlace(Buffer.allocUnsafe(byteLength));
    if (byteLength === 0) return copy;
    await this.connection.services.mover.move(
      copy,
      place,
      contiguous(0, offset, byteLength),
      operation,
    );
    return copy;
  }

  private envelope(
    { source: { byteLength }, synchronous }: Queued,
    { protocol, inline }: Choice,
    path: Path,
    region: LocalRegion | undefined,
  ): Envelope | undefined {
    if (protocol === 'eager' && !synchronous) return undefined;
    let source = '';
    if (protocol === 'long-cts') source = path.name;
    else if (protocol.endsWith('read'))
      source = this.connection.services.exports.secretForReads(region!);
    let id = 0;
    while ((synchronous || source !== '') && (id === 0 || this.unfinished.has(id))) {
      id = this.lastId = (this.lastId % MAX_ID) + 1;
    }
    return { id, protocol, byteLength, inline, source };
  }

  private async awaitFinish(
    { operation, source }: Queued,
    envelope: Envelope,
    written: Promise<void>,
  ): Promise<void> {
    const { connection } = this;
    const { id, protocol, inline } = envelope;
    const runt = protocol === 'runting-read' ? inline : 0;
    const finish = new Deferred<HawserError | undefined>();
    const exposure = new Exposure(source, 'read', 0);
    this.unfinished.set(id, finish);
    this.runtInFlight += runt;
    if (protocol === 'long-cts') connection.exposures.set(messageExposure(id), exposure);
    try {
      await written;
      operation.onStop = () => connection.lane.post(Packet.cancel, id);
      if (operation.error !== undefined) operation.onStop(operation.error);
      connection.expectPackets();
      const error = await finish.promise;
      if (error !== undefined) throw operation.error ?? error;
    } finally {
      this.unfinished.delete(id);
      this.runtInFlight -= runt;
      connection.exposures.delete(messageExposure(id));
      await exposure.requests.idle();
    }
  }
}
