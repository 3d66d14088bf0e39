import type { ControlLink } from '../control/link.js';
import { type HawserError, toHawserError, violation } from '../errors.js';
import type { HostBlock } from '../memory/block.js';
import type { Pool } from '../memory/pool.js';
import { stagingPool } from '../memory/staging.js';
import type { Ledger, Tally } from '../observe/stats.js';
import type { ExtendedEndpoint } from '../provider/extensions.js';
import type { Capabilities, Cost, Iface, Thresholds } from '../provider/iface.js';
import type { MemoryDomain } from '../provider/memory-domain.js';
import type { HostAllocation } from '../provider/memory-kind.js';
import type { Landing, PeerLink } from '../provider/peer-link.js';
import { resolveThresholds, withinWindow } from '../selection/message-protocol.js';
import type { Offer } from '../selection/routes.js';
import type { Port } from '../transfer/port.js';
import { CONTROL } from '../transports.js';
import { Direct } from './direct.js';
import { Emulation } from './emulation.js';
import type { Exposure } from './exposure.js';
import { Offload } from './offload.js';
import { PacketQueue } from './packet-queue.js';
import { bufferAt, decodeError, Packet } from './packets.js';
import { linkFor } from './peer-link.js';
import { MAX_REQUESTS, MAX_REQUESTS_WIDE } from './requests.js';
import { Responder } from './responder.js';

/** Takes the packets that belong to messages. */
export interface MessageReader {
  /** A whole eager message. */
  onMessage(channel: Channel, tag: number, bytes: Uint8Array, offset: number, length: number): void;
  /** Any packet that is not the channel's own. */
  onPacket(channel: Channel, type: number, word: number, packet: Buffer): void;
}

/** What one peer's channels share. */
export interface ChannelOwner {
  readonly link: ControlLink;
  readonly messages: MessageReader;
  readonly exposures: { get(id: number): Exposure | undefined };
  /** How many bytes of messages the peer will hold. */
  readonly peerWindow: number;
  onBroken(channel: Channel, error: HawserError): void;
}

/** One transport to one peer: its endpoint, and what core builds on that. */
export class Channel implements Offer {
  readonly peerLink: PeerLink;
  readonly cost: Cost;
  capabilities: Capabilities;
  readonly domain: MemoryDomain | undefined = undefined;
  readonly kinds: readonly string[];
  readonly lastResort: boolean;
  readonly ledger: Ledger;
  readonly eagerSends: Tally;
  readonly eagerReceives: Tally;
  /** The largest packet that both sides take. */
  packetBytes: number;
  readonly maxRequests: number;
  endpoint: ExtendedEndpoint | undefined = undefined;
  packets: PacketQueue | undefined = undefined;
  emulation: Emulation | undefined = undefined;
  responder: Responder | undefined = undefined;
  offload: Offload | undefined = undefined;
  direct: Direct | undefined = undefined;
  /** How many packets have come in. */
  received = 0;
  private hostStaging: Pool<HostBlock> | undefined = undefined;
  private readonly known = new Map<string, Thresholds>();
  private closedBy: HawserError | undefined = undefined;

  constructor(
    private readonly owner: ChannelOwner,
    readonly name: string,
    private readonly iface: Omit<Iface, 'createEndpoint'>,
  ) {
    this.cost = iface.cost;
    this.capabilities = iface.capabilities;
    this.packetBytes = iface.capabilities.packets?.maxBytes ?? 0;
    this.maxRequests = owner.link.has('window') ? MAX_REQUESTS_WIDE : MAX_REQUESTS;
    this.domain = iface.domain;
    this.kinds = iface.domain?.kinds ?? [];
    this.lastResort = name === CONTROL;
    this.ledger = owner.link.ledgers.of(name);
    this.eagerSends = this.ledger.tally('send', 'eager');
    this.eagerReceives = this.ledger.tally('receive', 'eager');
    this.peerLink = linkFor(owner.link, name, this);
  }

  get open(): boolean {
    return this.closedBy === undefined;
  }

  use(endpoint: ExtendedEndpoint): void {
    const { link, exposures } = this.owner;
    const { services } = link;
    const { packets, transfers } = this.capabilities;
    this.endpoint = endpoint;
    if (this.closedBy !== undefined) endpoint.close(this.closedBy);
    if (transfers !== undefined) {
      this.direct = new Direct(endpoint, transfers, () => {
        if (this.capabilities.packets?.polled) this.expectPackets();
      });
    }
    if (packets === undefined) return;
    this.packets = new PacketQueue(endpoint, packets.immediate ?? false, (error) =>
      this.fail(toHawserError(error, 'HAWSER_PEER_LOST', `send over ${this.name}`)),
    );
    this.emulation = new Emulation(this.packets, this, services.mover.copier);
    this.responder = new Responder(this.packets, this, {
      services,
      exposures,
      ledger: this.ledger,
    });
  }

  /** The endpoint has connected. */
  useAgent(): void {
    const { emulation } = this;
    const agent = this.endpoint?.offloadAgent;
    if (agent === undefined || emulation === undefined) return;
    this.offload = new Offload(agent, emulation, this.owner.link.services.mover, this);
    this.ledger.servedApart = () => agent.served();
  }

  /** Memory that the peer has exposed. With `served`, its agent has it too, and ours has been opened. */
  port(exposure: number, served: boolean, kind: string): Port {
    return this.offload?.port(exposure, served, kind) ?? this.emulation!.port(exposure);
  }

  /** For a link-only peer: the channel will reach memory, and carry no packets. */
  dropPackets(): void {
    this.capabilities = { ...this.capabilities, packets: undefined };
    this.packetBytes = 0;
    this.packets = this.emulation = this.responder = undefined;
  }

  thresholds(kind: string): Thresholds {
    let thresholds = this.known.get(kind);
    if (thresholds === undefined) {
      const { config, memories } = this.owner.link.services;
      const own = resolveThresholds(this.iface.thresholds?.(kind), config.core, this.packetBytes);
      thresholds = withinWindow(own, this.owner.peerWindow);
      if (memories.hasMet(kind)) this.known.set(kind, thresholds);
    }
    return thresholds;
  }

  /** Buffers that the endpoint can move to and from remote memory of this kind. */
  stagingFor(kind: string): Pool<HostBlock> {
    const { memories } = this.owner.link.services;
    const allocate = (size: number): HostAllocation =>
      memories.allocate('host', size).allocation as HostAllocation;
    const device = this.capabilities.transfers?.local.includes('host')
      ? undefined
      : memories.access(kind);
    return device?.staging ?? (this.hostStaging ??= stagingPool(allocate));
  }

  expectPackets(): void {
    const { link } = this.owner;
    const { engine } = link.services;
    link.unpark();
    // A tight loop would only keep the event loop from a transport that it drives.
    if (this.packets?.immediate) engine.expect();
    else if (this.capabilities.packets?.polled) engine.expect(true);
    else engine.stir();
  }

  deliver(type: number, word: number, bytes: Uint8Array, offset: number, length: number): void {
    const { owner } = this;
    if (this.closedBy !== undefined) return;
    this.received++;
    this.offload?.onPacket();
    try {
      if (type === Packet.message) owner.messages.onMessage(this, word, bytes, offset, length);
      else this.dispatch(type, word, bufferAt(bytes, offset, length));
    } catch (error) {
      this.onViolation(error);
    }
  }

  onViolation(error: unknown): void {
    if (this.open) this.owner.link.fail(toHawserError(error, 'HAWSER_PROTOCOL', 'read a packet'));
  }

  land(type: number, word: number, head: Uint8Array, length: number): Landing | undefined {
    if (!this.open) return undefined;
    let landing: Landing | undefined;
    if (type === Packet.reply) landing = this.emulation?.landReply(word, length);
    if (type === Packet.put) {
      landing = this.responder?.landPut(word, bufferAt(head, 0, head.length), length);
    }
    if (landing !== undefined) this.received++;
    return landing;
  }

  resume(): void {
    if (!this.open) return;
    this.packets?.resume();
    this.direct?.resume();
  }

  fail(error: HawserError): void {
    if (this.open) this.owner.onBroken(this, error);
  }

  /** Fails all that waits here, and closes the endpoint. */
  close(error: HawserError): void {
    if (!this.open) return;
    this.closedBy = error;
    this.packets?.close(error);
    this.emulation?.close(error);
    this.offload?.close(error);
    this.direct?.close(error);
    this.hostStaging?.close();
    // The endpoint may be the caller, and must return first.
    const { endpoint } = this;
    queueMicrotask(() => endpoint?.close(error));
  }

  private dispatch(type: number, word: number, packet: Buffer): void {
    const { packets, emulation, responder } = this;
    if (!packets || !emulation || !responder) throw violation('a packet before the link was ready');
    switch (type) {
      case Packet.flush:
        return packets.post(Packet.flushed, 0);
      case Packet.flushed:
        return packets.onFlushed();
      case Packet.put:
        return responder.onPut(word, packet);
      case Packet.get:
        return responder.onGet(word, packet);
      case Packet.atomic:
        return responder.onAtomic(word, packet);
      case Packet.relayedPut:
      case Packet.relayedGet:
        if (this.offload === undefined) throw violation('a relay, where there is no agent');
        return responder.onRelay(
          type === Packet.relayedPut ? 'put' : 'get',
          word,
          packet,
          this.offload,
        );
      case Packet.reply:
        return emulation.onAnswer(word, packet);
      case Packet.refusal:
        return emulation.onAnswer(word, decodeError(packet));
      default:
        return this.owner.messages.onPacket(this, type, word, packet);
    }
  }
}
