import type { Connection } from '../peer/connection.js';
import { Fields } from '../control/fields.js';
import type { Attachment } from './attachment.js';

/** One peer's attachments. */
export class Attachments {
  private readonly byId = new Map<number, Attachment>();
  private lastId = 0;

  constructor({ calls }: Connection) {
    calls.handle('revoke', async (details) => {
      await this.byId.get(new Fields(details).size('id'))?.revoke();
      return undefined;
    });
  }

  all(): Attachment[] {
    return [...this.byId.values()];
  }

  add(attachment: Attachment): number {
    do this.lastId = (this.lastId % 0x7fff_ffff) + 1;
    while (this.byId.has(this.lastId));
    this.byId.set(this.lastId, attachment);
    return this.lastId;
  }

  delete(id: number): void {
    this.byId.delete(id);
  }
}
