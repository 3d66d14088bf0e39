import type { HawserError } from '../errors.js';
import type { Cancellation } from '../progress/cancellation.js';
import { Deferred } from '../progress/waiting.js';
import type { Connection } from './connection.js';

/**
 * Limits the closed peers that wait to be accepted, since an application may never call `accept`.
 */
const MAX_DEPARTED = 1024;

/** Peers that have connected, and calls of `accept` that wait for one. */
export class AcceptQueue {
  private readonly unaccepted = new Set<Connection>();
  private readonly accepts = new Set<Deferred<Connection>>();
  private error: HawserError | undefined = undefined;

  constructor(private readonly onChange: (waiting: boolean) => void) {}

  get waiting(): number {
    return this.accepts.size;
  }

  add(connection: Connection): void {
    const [accept] = this.accepts;
    if (accept !== undefined) {
      this.accepts.delete(accept);
      accept.resolve(connection);
      return;
    }
    this.unaccepted.add(connection);
    void connection.closed.promise.then(() => {
      if (this.unaccepted.size > MAX_DEPARTED && connection.inbox.matcher.empty)
        this.unaccepted.delete(connection);
    });
  }

  async next(cancellation: Cancellation): Promise<Connection> {
    if (this.error !== undefined) throw this.error;
    const [first] = this.unaccepted;
    if (first !== undefined) {
      this.unaccepted.delete(first);
      return first;
    }
    const accept = new Deferred<Connection>();
    this.accepts.add(accept);
    cancellation.onCancel((error) => {
      this.accepts.delete(accept);
      accept.reject(error);
    });
    this.onChange(true);
    return accept.promise.finally(() => this.onChange(this.accepts.size > 0));
  }

  close(error: HawserError): void {
    this.error = error;
    this.unaccepted.clear();
    for (const accept of this.accepts) accept.reject(error);
    this.accepts.clear();
  }
}
