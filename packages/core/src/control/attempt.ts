import { clearTimeout, setTimeout } from 'node:timers';
import { HawserError } from '../errors.js';
import type { Cancellation } from '../progress/cancellation.js';
import { describePlace } from '../provider/hosts.js';
import type { Address } from './credentials.js';

/** Settling the transports takes up to two rounds, in which each provider has a limit of its own. */
const STEPS_TO_SETTLE = 3;
const HOSTS_NAMED = 3;

function describe({ path, hosts }: Address): string {
  const named = hosts.slice(0, HOSTS_NAMED).map(([host, port]) => describePlace({ host, port }));
  return path ?? (named.join(' or ') || 'a context on this host');
}

/** How far one connect has come. It ends the connect if a step gets no answer within `limit`. */
export class ConnectAttempt {
  private lastFailure: HawserError | undefined = undefined;
  private answered = false;
  private timer: NodeJS.Timeout | undefined = undefined;

  constructor(
    private readonly address: Address,
    private readonly wait: Cancellation,
    private readonly limit: number | undefined,
  ) {
    this.arm(1);
  }

  get waitsFor(): string {
    const place = describe(this.address);
    if (this.answered) return `the peer at ${place} to settle the transports`;
    const last =
      this.lastFailure && `. The last try: ${this.lastFailure.message.replace(/\.$/, '')}`;
    return `an answer from ${place}${last ?? ''}`;
  }

  readonly onRetry = (reason: HawserError): void => {
    this.lastFailure = reason;
  };

  onAnswer(): void {
    this.answered = true;
    this.arm(STEPS_TO_SETTLE);
  }

  /** Adds to a timeout what it was that did not come. */
  explain({ code, message }: HawserError): HawserError {
    const cause = this.lastFailure;
    return new HawserError(code, `${message} It waited for ${this.waitsFor}.`, cause && { cause });
  }

  dispose(): void {
    clearTimeout(this.timer);
  }

  private arm(steps: number): void {
    this.dispose();
    if (this.limit === undefined) return;
    const ms = steps * this.limit;
    const message =
      `The connect got no answer within ${ms} ms. If the other process is stopped or busy, ` +
      "give connect's wait or timeout option, or raise core.connectTimeout.";
    const expire = (): void => this.wait.cancel(new HawserError('HAWSER_TIMEOUT', message));
    this.timer = setTimeout(expire, ms).unref();
  }
}
