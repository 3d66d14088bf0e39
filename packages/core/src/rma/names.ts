// Regions by name. An owner tells a peer that has ever waited for a name of each one that it publishes,
// so it holds nothing for a wait, and a wait that is given up needs no message.
import { show } from '../arguments.js';
import { Fields } from '../control/fields.js';
import type { ControlLink } from '../control/link.js';
import { HawserError, invalid } from '../errors.js';
import type { Cancellation } from '../progress/cancellation.js';
import { Deferred } from '../progress/waiting.js';

export const MAX_NAME_LENGTH = 1024;

export function checkName(name: unknown): string {
  if (typeof name === 'string' && name.length > 0 && name.length <= MAX_NAME_LENGTH) return name;
  throw invalid(
    `A name must be a string of 1 to ${MAX_NAME_LENGTH} characters, not ${show(name)}.`,
  );
}

export function unpublished(name: string): HawserError {
  const message = `The peer has published nothing as ${show(name)}. Check the name, or attach with wait.`;
  return new HawserError('HAWSER_STALE_KEY', message);
}

/** The importer's half: attaches that wait for one peer to publish. */
export class NameWaits {
  private readonly byName = new Map<string, Set<Deferred>>();

  constructor(private readonly link: ControlLink) {
    link.calls.handle('published', (details) => {
      for (const news of this.byName.get(new Fields(details).text('name')) ?? []) news.resolve();
      return undefined;
    });
  }

  /** Tries again each time that the name is published, until it is not stale. */
  async retry<T>(name: string, wait: Cancellation, attach: () => Promise<T>): Promise<T> {
    for (;;) {
      const news = new Deferred();
      const waiting = this.byName.get(name) ?? new Set();
      this.byName.set(name, waiting.add(news));
      try {
        return await attach();
      } catch (error) {
        if ((error as HawserError).code !== 'HAWSER_STALE_KEY') throw error;
        await wait.race(news.promise);
        this.link.check();
      } finally {
        waiting.delete(news);
        if (waiting.size === 0) this.byName.delete(name);
      }
    }
  }

  /** The link has ended. */
  close(): void {
    for (const waiting of this.byName.values()) for (const news of waiting) news.resolve();
  }
}
