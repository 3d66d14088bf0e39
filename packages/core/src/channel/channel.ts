import { type HawserError, toHawserError, violation } from '../errors.js';
import type { HostBlock } from '../memory/block.js';
import type { Ledger, Tally } from '../observe/stats.js';
import { Direct } from './direct.js';
import { Emulation } from './emulation.js';
import { Responder } from './responder.js';
import { resolveThresholds, withinWindow } from '../selection/message-protocol.js';
import { Lane } from './packet-queue.js';
import { bufferAt, decodeError, Packet } from './packets.js';
import type { Endpoint } from '../provider/endpoint.js';
import type { Capabilities, Cost, Iface, Thresholds } from '../provider/iface.js';
import type { MemoryDomain } from '../provider/memory-domain.js';
import type { HostAllocation } from '../provider/memory-kind.js';
import type { Landing, PeerLink } from '../provider/peer-link.js';
import type { Offer } from '../selection/routes.js';
import { stagingPool } from '../memory/staging.js';
import type { Pool } from '../memory/pool.js';
import type { Connection } from '../peer/connection.js';
import { CONTROL } from './control-transport.js';
import { linkFor } from './peer-link.js';

/** One transport to one peer: its endpoint, and what core builds on that. */
export class Path implements Offer {
  readonly link: PeerLink;
  readonly cost: Cost;
  capabilities: Capabilities;
  readonly domain: MemoryDomain | undefined = undefined;
  readonly kinds: readonly string[];
  readonly lastResort: boolean;
  readonly ledger: Ledger;
  readonly eagerSends: Tally;
  readonly eagerReceives: Tally;
  endpoint: Endpoint | undefined = undefined;
  lane: Lane | undefined = undefined;
  emulation: Emulation | undefined = undefined;
  direct: Direct | undefined = undefined;
  /** How many packets have come in. */
  received = 0;
  private responder: Responder | undefined = undefined;
  private hostStaging: Pool<HostBlock> | undefined = undefined;
  private readonly known = new Map<string, Thresholds>();
  private closed = false;
  private reason: HawserError | undefined = undefined;

  constructor(
    private readonly connection: Connection,
    readonly name: string,
    private readonly iface: Omit<Iface, 'createEndpoint'>,
  ) {
    this.cost = iface.cost;
    this.capabilities = iface.capabilities;
    this.domain = iface.domain;
    this.kinds = iface.domain?.kinds ?? [];
    this.lastResort = name === CONTROL;
    this.ledger = connection.services.ledger(name);
    this.eagerSends = this.ledger.tally('send', 'eager');
    this.eagerReceives = this.ledger.tally('receive', 'eager');
    this.link = linkFor(connection, this);
  }

  get open(): boolean {
    return !this.closed;
  }

  /** The largest packet that both sides take. */
  get packetBytes(): number {
    return this.connection.packetLimits.get(this.name) ?? this.capabilities.packets?.maxBytes ?? 0;
  }

  use(endpoint: Endpoint): void {
    const { connection } = this;
    const { packets, transfers } = this.capabilities;
    this.endpoint = endpoint;
    if (this.reason !== undefined) endpoint.close(this.reason);
    if (transfers !== undefined)
      this.direct = new Direct(endpoint, transfers, () => {
        if (this.capabilities.packets?.polled) this.expectPackets();
      });
    if (packets === undefined) return;
    this.lane = new Lane(endpoint, packets.immediate ?? false, (error) =>
      this.link.fail(toHawserError(error, 'HAWSER_PEER_LOST', `send over ${this.name}`)),
    );
    this.emulation = new Emulation(this.lane, this, connection.services.mover.copier);
    this.responder = new Responder(this.lane, this, connection);
  }

  /** From now on it only reaches memory. */
  dropPackets(): void {
    this.capabilities = { ...this.capabilities, packets: undefined };
    this.lane = this.emulation = this.responder = undefined;
  }

  thresholds(kind: string): Thresholds {
    let thresholds = this.known.get(kind);
    if (thresholds === undefined) {
      const { services, peerWindow } = this.connection;
      const own = resolveThresholds(
        this.iface.thresholds?.(kind),
        services.config.core,
        this.packetBytes,
      );
      thresholds = withinWindow(own, peerWindow);
      if (services.memories.hasMet(kind)) this.known.set(kind, thresholds);
    }
    return thresholds;
  }

  /** Buffers that the endpoint can move to and from remote memory of this kind. */
  stagingFor(kind: string): Pool<HostBlock> {
    const { memories } = this.connection.services;
    const allocate = (size: number): HostAllocation =>
      memories.allocate('host', size).allocation as HostAllocation;
    const device = this.capabilities.transfers?.local.includes('host')
      ? undefined
      : memories.access(kind);
    return device?.staging ?? (this.hostStaging ??= stagingPool(allocate));
  }

  expectPackets(): void {
    const { engine } = this.connection.services;
    // A tight loop would only keep the event loop from a transport that it drives.
    if (this.lane?.immediate) engine.expect();
    else if (this.capabilities.packets?.polled) engine.expect(true);
    else engine.stir();
  }

  deliver(type: number, word: number, bytes: Uint8Array, offset: number, length: number): void {
    const { connection } = this;
    if (this.closed) return;
    this.received++;
    try {
      if (type === Packet.message)
        connection.assembler.onMessage(this, word, bytes, offset, length);
      else this.dispatch(type, word, bufferAt(bytes, offset, length));
    } catch (error) {
      connection.fail(toHawserError(error, 'HAWSER_PROTOCOL', 'read a packet'));
    }
  }

  land(type: number, word: number, head: Uint8Array, length: number): Landing | undefined {
    if (this.closed) return undefined;
    if (type === Packet.reply) return this.emulation?.landReply(word, length);
    if (type !== Packet.put) return undefined;
    return this.responder?.landPut(word, bufferAt(head, 0, head.length), length);
  }

  close(error: HawserError): void {
    if (this.closed) return;
    this.closed = true;
    this.reason = error;
    this.lane?.fail(error);
    this.emulation?.fail(error);
    this.direct?.fail(error);
    this.hostStaging?.close();
    // Not from inside the endpoint's own call.
    const { endpoint } = this;
    queueMicrotask(() => endpoint?.close(error));
  }

  private dispatch(type: number, word: number, packet: Buffer): void {
    const { assembler, inbox, outbox } = this.connection;
    const { lane, emulation, responder } = this;
    if (!lane || !emulation || !responder) throw violation('a packet before the link was ready');
    switch (type) {
      case Packet.envelope:
        return assembler.onEnvelope(this, word, packet);
      case Packet.fragment:
        return assembler.onFragment(packet);
      case Packet.finish:
        return outbox.onFinish(word, packet.length > 0 ? decodeError(packet) : undefined);
      case Packet.cancel:
        return inbox.withdraw(word);
      case Packet.credit:
        return outbox.onCredit(word);
      case Packet.blocked:
        return inbox.window.onBlocked(word);
      case Packet.flush:
        return lane.post(Packet.flushed, 0);
      case Packet.flushed:
        return lane.onFlushed();
      case Packet.put:
        return responder.onPut(word, packet);
      case Packet.get:
        return responder.onGet(word, packet);
      case Packet.atomic:
        return responder.onAtomic(word, packet);
      case Packet.reply:
        return emulation.onAnswer(word, packet);
      case Packet.refusal:
        return emulation.onAnswer(word, decodeError(packet));
      default:
        throw violation(`a packet of unknown type ${type}`);
    }
  }
}
