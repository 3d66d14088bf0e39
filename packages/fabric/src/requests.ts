import type { HawserError, PeerLink } from '@hawser/core/provider';
import { fieldsOf } from './address.js';

export type Fields = Record<string, unknown>;

/** Requests to the peer's endpoint, over the control link. They end when our endpoint closes. */
export class Requests {
  private readonly waiting = new Set<(reason: HawserError) => void>();
  private reason: HawserError | undefined;

  constructor(private readonly link: PeerLink) {}

  ask(name: string, details: Fields): Promise<Fields> {
    if (this.reason !== undefined) return Promise.reject(this.reason);
    return new Promise((resolve, reject) => {
      this.waiting.add(reject);
      void this.link
        .request(name, details)
        .then((answer) => resolve(fieldsOf(answer.details)), reject)
        .finally(() => this.waiting.delete(reject));
    });
  }

  /** The peer may ask before this side has connected, so each request first waits for `server`. */
  serve<Server>(
    name: string,
    server: Promise<Server>,
    answer: (server: Server, request: Fields) => unknown,
  ): void {
    this.link.handle(name, async (details) => {
      const ready = await server;
      if (this.reason !== undefined) throw this.reason;
      return { details: await answer(ready, fieldsOf(details)) };
    });
  }

  close(reason: HawserError): void {
    this.reason = reason;
    for (const reject of this.waiting) reject(reason);
  }
}
