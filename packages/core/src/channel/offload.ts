import { HawserError } from '../errors.js';
import type { HostBlock } from '../memory/block.js';
import { isHost } from '../memory/places.js';
import type { Guard } from '../progress/cancellation.js';
import type { Agent } from '../provider/agent.js';
import type { Plan } from '../provider/plan.js';
import type { Mover } from '../transfer/mover.js';
import { sizeOf } from '../transfer/plans.js';
import type { Port } from '../transfer/port.js';
import { Chunker, type Passage } from './chunker.js';
import { Emulation } from './emulation.js';
import type { Exposure } from './exposure.js';
import { PacketQueue } from './packet-queue.js';
import { bufferAt } from './packets.js';
import { ReadCount, untilRead } from './read-count.js';
import { MAX_REQUESTS_WIDE, messageExposure } from './requests.js';

/** Below this, a relay's extra round trip costs more than its threads gain. */
const MIN_RELAY_BYTES = 1 << 20;
/** Up to this, a transfer that is alone goes as short requests, since waking a thread would slow it. */
const MAX_LONE_BYTES = 256 << 10;
const MAX_LOAN = 0x7fff_ffff;

interface Carrier {
  readonly received: number;
  expectPackets(): void;
  onViolation(error: unknown): void;
}

/**
 * Puts, gets and atomics by an endpoint's agent. What the agent cannot reach at the owner, such as a
 * device's memory or a message, is relayed: this side lends its own memory, and the owner moves the bytes.
 */
export class Offload {
  /** Short requests. */
  readonly short: Emulation;
  private readonly packets: PacketQueue;
  // With one staging pool, two peers could each fill it with loans, and have none left to serve the other's.
  private readonly asking: Chunker;
  private readonly serving: Chunker;
  private lastLoan = 0;
  private readCount: ReadCount | undefined = undefined;
  /** The peer's agent serves one of our attachments, and so has its count of packets too. */
  private attached = false;

  constructor(
    private readonly agent: Agent,
    /** Takes what the agent declines. */
    private readonly plain: Emulation,
    private readonly mover: Mover,
    private readonly carrier: Carrier,
  ) {
    this.packets = new PacketQueue(agent, false, (error) => carrier.onViolation(error));
    this.short = new Emulation(
      this.packets,
      {
        packetBytes: agent.packetBytes,
        maxRequests: MAX_REQUESTS_WIDE,
        expectPackets: () => carrier.expectPackets(),
      },
      mover.copier,
      plain,
    );
    this.asking = new Chunker(agent, mover);
    this.serving = new Chunker(agent, mover);
  }

  /** A number that grows as transfers get further. */
  get progress(): number {
    return this.packets.sent + this.asking.moved + this.serving.moved;
  }

  /** Says whether the agent now serves it. */
  expose(id: number, { span: { place, offset, byteLength }, access }: Exposure): boolean {
    if (place.sort !== 'host' || !this.agent.reaches(place.allocation)) return false;
    this.readCount ??= new ReadCount(this.agent);
    this.onPacket();
    this.agent.expose(id, { allocation: place.allocation, offset, byteLength }, access, true);
    return true;
  }

  withdraw(id: number): void {
    this.agent.withdraw(id);
  }

  onPacket(): void {
    if (this.readCount !== undefined) this.readCount.word[0] = this.carrier.received;
  }

  /** Resolves when `flushed` does, or sooner if the peer has read so many packets and is now busy. */
  untilRead(packets: number, flushed: Promise<void>): Promise<void> {
    return this.attached ? untilRead(this.short, packets, flushed) : flushed;
  }

  open(): Promise<void> {
    return this.agent.open(this);
  }

  answer(id: number, reply: Uint8Array | undefined): void {
    try {
      if (reply === undefined) this.short.onDeclined(id);
      else this.short.onAnswer(id, bufferAt(reply, 0, reply.length));
    } catch (error) {
      this.carrier.onViolation(error);
    }
  }

  resume(): void {
    this.packets.resume();
  }

  /** With `served`, the owner's agent has the exposure, and `open` has been called. */
  port(exposure: number, served: boolean, remoteKind: string): Port {
    const { agent, asking } = this;
    const plain = this.plain.port(exposure);
    const short = served ? this.short.port(exposure) : plain;
    this.attached ||= served;
    const move = (
      isPut: boolean,
      near: Passage['near'],
      plan: Plan,
      guard: Guard,
    ): Promise<void> => {
      const passage = { isPut, near, plan, guard };
      if (this.isShort(passage, served, remoteKind)) return this.cross(short, passage);
      return asking.run(passage, !served, async (block, chunk) => {
        const done = await (served
          ? agent.move(isPut, exposure, block.allocation, chunk)
          : this.relay(isPut, exposure, block, chunk, guard));
        if (!done) await this.cross(plain, { isPut, near: block, plan: chunk, guard });
      });
    };
    return {
      sort: 'port',
      staging: plain.staging,
      accepts: () => true,
      write: (source, plan, guard) => move(true, source, plan, guard),
      read: (target, plan, guard) => move(false, target, plan, guard),
    };
  }

  /** The owner's part in a relay: a passage between its memory and the peer's loan. */
  async carry(loan: number, passage: Passage): Promise<void> {
    await this.open();
    await this.serving.run(passage, false, async ({ allocation }, chunk) => {
      if (await this.agent.move(passage.isPut, loan, allocation, chunk)) return;
      throw new HawserError('HAWSER_UNREACHABLE', "The peer's loan could not be reached.");
    });
  }

  close(error: HawserError): void {
    this.packets.close(error);
    this.short.close(error);
    this.readCount?.close();
    this.readCount = undefined;
    this.asking.close();
    this.serving.close();
  }

  /** Whether it goes best as requests that hold their bytes. */
  private isShort({ near, plan }: Passage, served: boolean, remoteKind: string): boolean {
    const size = sizeOf(plan);
    if (served) {
      const alone = this.asking.running === 0 && this.short.idle;
      return size <= (alone ? MAX_LONE_BYTES : this.agent.packetBytes);
    }
    const gains = this.agent.wide || remoteKind !== 'host' || near.kind !== 'host';
    return size < MIN_RELAY_BYTES || !gains;
  }

  private cross(far: Port, { isPut, near, plan, guard }: Passage): Promise<void> {
    if (isHost(near)) return isPut ? far.write(near, plan, guard) : far.read(near, plan, guard);
    return this.mover.move(isPut ? far : near, isPut ? near : far, plan, guard);
  }

  /** Says whether the owner's agent could reach the loan. */
  private async relay(
    isPut: boolean,
    exposure: number,
    { allocation }: HostBlock,
    chunk: Plan,
    guard: Guard,
  ): Promise<boolean> {
    // No agent is given a message, so their numbers are free there.
    const loan = messageExposure((this.lastLoan = (this.lastLoan % MAX_LOAN) + 1));
    const offset = isPut ? chunk.sourceOffset : chunk.targetOffset;
    const range = { allocation, offset, byteLength: sizeOf(chunk) };
    this.agent.expose(loan, range, isPut ? 'read' : 'read-write', false);
    try {
      await this.plain.relay(isPut, exposure, loan, chunk, guard);
      return true;
    } catch (error) {
      if ((error as HawserError).code === 'HAWSER_UNREACHABLE') return false;
      throw error;
    } finally {
      this.agent.withdraw(loan);
    }
  }
}
