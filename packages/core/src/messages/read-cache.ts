import type { Connection } from '../peer/connection.js';
import type { Path } from '../channel/channel.js';
import { ignore, violation } from '../errors.js';
import { Attachment } from '../rma/attachment.js';
import { memoryBarrier } from '../progress/board.js';
import type { Guard } from '../progress/cancellation.js';
import type { Plan } from '../provider/plan.js';
import type { Span } from '../memory/places.js';

const MAX_ENTRIES = 64;

/** The peer's regions that long messages were last read from. The peer revokes one that it frees. */
export class ReadCache {
  /** The least recently used first. */
  private readonly entries = new Map<string, { attachment: Attachment; ready: Promise<void> }>();

  constructor(private readonly connection: Connection) {}

  /** Gives the path that served. */
  async read(secret: string, target: Span['place'], plan: Plan, guard: Guard): Promise<Path> {
    const known = this.entries.get(secret);
    const { attachment, ready } = known ?? this.attach(secret);
    this.entries.delete(secret);
    this.entries.set(secret, { attachment, ready });
    attachment.transfers.enter();
    try {
      await ready;
      if (plan.sourceOffset + plan.pieceBytes > attachment.shape.byteLength) {
        throw violation('a message that is longer than its region');
      }
      const way = attachment.way('get', target.kind, plan.pieceBytes);
      way.path.ledger.cache[known ? 'hits' : 'misses']++;
      this.evict(way.path);
      const served = await attachment.move('get', way, { place: target, offset: 0 }, [plan], guard);
      if (served.direct) await this.confirm(attachment);
      return served.path;
    } finally {
      attachment.transfers.leave();
    }
  }

  /**
   * A sender that gives the peer up may reuse its source at once, and nothing stops a direct read.
   * So the bytes count only if the sender is seen to be waiting still, after the last was read.
   */
  private async confirm(attachment: Attachment): Promise<void> {
    memoryBarrier();
    attachment.check();
    // Slot 0 is no key's, so there is no shared word to have looked at.
    if (attachment.slot !== 0) return;
    const answered = this.connection.lane.roundTrip();
    this.connection.expectPackets();
    await answered;
  }

  private attach(secret: string): { attachment: Attachment; ready: Promise<void> } {
    const attachment = new Attachment(this.connection);
    void attachment.ended.promise.then(() => {
      if (this.entries.get(secret)?.attachment === attachment) this.entries.delete(secret);
    });
    return { attachment, ready: attachment.open(secret) };
  }

  private evict({ ledger }: Path): void {
    for (const [secret, { attachment }] of this.entries) {
      if (this.entries.size <= MAX_ENTRIES) return;
      this.entries.delete(secret);
      ledger.cache.evictions++;
      attachment.detach().catch(ignore);
    }
  }
}
