import { performance } from 'node:perf_hooks';
import { Fifo, type PeerLink, type Progress } from '@hawser/core/provider';
import { fabricAddon } from '@hawser/native';
import type { Address } from './address.js';
import { fromCall } from './errors.js';
import type { Fabric } from './fabric.js';
import { Head, HEAD_BYTES } from './packets.js';
import type { Route } from './routes.js';

/** By then the peer's thread naps for longer than a call over the control link takes. */
const DROWSY_MS = 4;
/**
 * V8 keeps a buffer up to this size on its heap, and moves it out when the addon asks for its
 * address. That takes half a microsecond, so such a payload is copied in behind the head.
 */
const TINY_BYTES = 64;
export const WAKE = 'wake';

/** The packets to one peer, numbered. They take one route at a time. */
export class Channel {
  private readonly native = fabricAddon();
  private readonly head = Buffer.alloc(HEAD_BYTES + TINY_BYTES);
  private readonly words = new Int32Array(this.head.buffer, this.head.byteOffset, HEAD_BYTES / 4);
  private lastActive = performance.now();
  /** What a failed route has handed back, and the next has had no room for. */
  private readonly backlog = new Fifo<Buffer>();
  /** The numbers of all such packets. */
  readonly resent = new Set<number>();

  constructor(
    private readonly fabric: Fabric,
    public route: Route,
    private readonly peer: Pick<Address, 'name' | 'naps'>,
    private readonly link: PeerLink,
    private readonly progress: Progress,
  ) {
    peer.name.copy(this.head);
  }

  /** The number that the next packet gets. */
  get next(): number {
    return this.words[Head.sequence / 4]!;
  }

  /** Throws a `HawserError`. */
  send(type: number, word: number, payload: Uint8Array, prefix?: Uint8Array): boolean {
    const { head, words } = this;
    if (!this.sendBacklog()) return false;
    words[Head.word / 4] = word;
    words[Head.type / 4] = type;
    const tiny = prefix === undefined && payload.length <= TINY_BYTES;
    const inline = tiny ? payload.length : 0;
    for (let i = 0; i < inline; i++) head[HEAD_BYTES + i] = payload[i]!;
    if (!this.post(head, HEAD_BYTES + inline, prefix, tiny ? undefined : payload)) return false;
    words[Head.sequence / 4]!++;
    return true;
  }

  /** Queues a packet that may not have arrived, for `sendBacklog`. */
  resend(packet: Buffer): void {
    this.resent.add(packet.readInt32LE(Head.sequence));
    this.backlog.push(packet);
  }

  /** Says whether there was room for all of it. Throws a `HawserError`. */
  sendBacklog(): boolean {
    for (let packet; (packet = this.backlog.peek()); this.backlog.shift())
      if (!this.post(packet, packet.length, undefined, undefined)) return false;
    return true;
  }

  /** Where no descriptor tells the peer of a completion, the control link wakes it after a silence. */
  rouse(): void {
    if (!this.peer.naps) return;
    const now = performance.now();
    if (now - this.lastActive > DROWSY_MS) this.link.request(WAKE, null).catch(() => undefined);
    this.lastActive = now;
  }

  private post(
    head: Uint8Array,
    headBytes: number,
    prefix: Uint8Array | undefined,
    payload: Uint8Array | undefined,
  ): boolean {
    const { fabric, route } = this;
    try {
      const { handle } = fabric;
      if (
        !this.native.fabricSend(
          handle,
          route.rail.index,
          route.id,
          head,
          headBytes,
          prefix,
          payload,
        )
      )
        return false;
    } catch (error) {
      throw fromCall(error, `send over ${fabric.profile.title}`, 'HAWSER_PEER_LOST');
    }
    this.progress.stir();
    this.rouse();
    return true;
  }
}
