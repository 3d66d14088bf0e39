import type { Channel } from '../channel/channel.js';
import { ignore, violation } from '../errors.js';
import type { Span } from '../memory/places.js';
import { Pool } from '../memory/pool.js';
import { memoryBarrier } from '../progress/board.js';
import type { AnyOperation } from '../progress/operation.js';
import type { Plan } from '../provider/plan.js';
import type { Attachment } from '../rma/attachment.js';
import type { Attachments } from '../rma/attachments.js';

const MAX_ENTRIES = 64;
/** Each attachment may hold a descriptor and a mapping, so only so many are made at once. */
const MAX_MISSES = 16;

interface Entry {
  readonly attachment: Attachment;
  readonly ready: Promise<void>;
}

export interface Read {
  readonly channel: Channel;
  /** The read was direct, and no shared word has shown that the key still held afterwards. */
  readonly unconfirmed: boolean;
}

/** The peer's regions that long messages were last read from. The peer revokes one that it frees. */
export class ReadCache {
  /** The least recently used first. */
  private readonly entries = new Map<string, Entry>();
  private readonly misses = new Pool(MAX_MISSES, () => true);

  constructor(private readonly attachments: Attachments) {}

  async read(
    secret: string,
    target: Span['place'],
    plan: Plan,
    operation: AnyOperation,
  ): Promise<Read> {
    if (this.entries.has(secret)) return this.readNow(secret, target, plan, operation);
    let read!: Read;
    await this.misses.use(async () => {
      operation.check();
      read = await this.readNow(secret, target, plan, operation);
    });
    return read;
  }

  private async readNow(
    secret: string,
    place: Span['place'],
    plan: Plan,
    operation: AnyOperation,
  ): Promise<Read> {
    const known = this.entries.get(secret);
    const entry = known ?? this.attach(secret);
    const { attachment } = entry;
    this.entries.delete(secret);
    this.entries.set(secret, entry);
    attachment.transfers.enter();
    try {
      await entry.ready;
      if (plan.sourceOffset + plan.pieceBytes > attachment.shape.byteLength) {
        throw violation('a message that is longer than its region');
      }
      const route = attachment.routes.choose('get', place.kind, plan.pieceBytes);
      route.channel.ledger.cache[known ? 'hits' : 'misses']++;
      // With descriptors short, keep none: this message takes the slow route, and the next tries again.
      this.evict(attachment.routes.starved ? 0 : MAX_ENTRIES, route.channel);
      const { direct, channel } = await attachment.move(
        'get',
        route,
        { place, offset: 0 },
        [plan],
        operation,
      );
      memoryBarrier();
      if (direct) attachment.check();
      // Slot 0 is no key's.
      return { channel, unconfirmed: direct && attachment.slot === 0 };
    } finally {
      attachment.transfers.leave();
    }
  }

  private attach(secret: string): Entry {
    const attachment = this.attachments.create();
    void attachment.ended.promise.then(() => {
      if (this.entries.get(secret)?.attachment === attachment) this.entries.delete(secret);
    });
    return { attachment, ready: attachment.open({ secret }, true) };
  }

  private evict(keep: number, { ledger }: Channel): void {
    for (const [secret, { attachment }] of this.entries) {
      if (this.entries.size <= keep) return;
      this.entries.delete(secret);
      ledger.cache.evictions++;
      attachment.detach().catch(ignore);
    }
  }
}
