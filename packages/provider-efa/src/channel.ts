import type { PeerLink, Progress } from '@hawser/core/provider';
import { fabricAddon } from '@hawser/native';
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

/** The packets to one peer, numbered. */
export class Channel {
  private readonly native = fabricAddon();
  private readonly head = Buffer.alloc(HEAD_BYTES + TINY_BYTES);
  private readonly words = new Int32Array(this.head.buffer, this.head.byteOffset, HEAD_BYTES / 4);
  private lastActive = Date.now();

  constructor(
    private readonly fabric: Fabric,
    private readonly route: Route,
    name: Buffer,
    private readonly link: PeerLink,
    private readonly progress: Progress,
  ) {
    name.copy(this.head);
  }

  /** Throws a `HawserError`. */
  send(type: number, word: number, payload: Uint8Array, prefix?: Uint8Array): boolean {
    const { head, words, route } = this;
    words[Head.word / 4] = word;
    words[Head.type / 4] = type;
    try {
      const tiny = prefix === undefined && payload.length <= TINY_BYTES;
      const inline = tiny ? payload.length : 0;
      for (let i = 0; i < inline; i++) head[HEAD_BYTES + i] = payload[i]!;
      const taken = this.native.fabricSend(
        this.fabric.handle,
        route.rail.index,
        route.id,
        head,
        HEAD_BYTES + inline,
        prefix,
        tiny ? undefined : payload,
      );
      if (!taken) return false;
    } catch (error) {
      throw fromCall(error, 'send over EFA', 'HAWSER_PEER_LOST');
    }
    words[Head.sequence / 4]!++;
    this.progress.stir();
    this.rouse();
    return true;
  }

  /** No descriptor says that EFA has a completion, so after a silence the control link wakes the peer. */
  rouse(): void {
    const now = Date.now();
    if (now - this.lastActive > DROWSY_MS) this.link.request(WAKE, null).catch(() => undefined);
    this.lastActive = now;
  }
}
