import type { Channels } from '../channel/channels.js';
import { Fields } from '../control/fields.js';
import type { Sequencer } from '../progress/operation.js';
import { Attachment } from './attachment.js';
import { NameWaits } from './names.js';

/** One peer's attachments. */
export class Attachments {
  private readonly byId = new Map<number, Attachment>();
  private lastId = 0;
  readonly names: NameWaits;

  constructor(
    private readonly channels: Channels,
    private readonly scheduler: Sequencer,
  ) {
    this.names = new NameWaits(channels.link);
    channels.link.calls.handle('revoke', async (details) => {
      await this.byId.get(new Fields(details).size('id'))?.revoke();
      return undefined;
    });
  }

  all(): Attachment[] {
    return [...this.byId.values()];
  }

  /** Gives one that is yet to be opened. */
  create(): Attachment {
    do this.lastId = (this.lastId % 0x7fff_ffff) + 1;
    while (this.byId.has(this.lastId));
    const id = this.lastId;
    const attachment = new Attachment(this.channels, this.scheduler, id, () =>
      this.byId.delete(id),
    );
    this.byId.set(id, attachment);
    return attachment;
  }
}
