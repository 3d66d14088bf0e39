import { type ErrorCode, HawserError } from '../errors.js';
import type { Fallbacks } from '../provider/fallbacks.js';
import { debug, downgradeEvents } from './events.js';
import { warn } from './warn.js';

/** A peer, as messages name it. */
interface Named {
  readonly text: string;
}

/** Sees to it that nothing falls back in silence. */
export class Downgrades {
  /** What providers have reported of themselves, by transport and occasion. */
  readonly fallbacks = new Map<string, { transport: string; occasion: string; reason: string }>();
  private readonly warned = new Set<string>();

  constructor(private readonly strict: boolean) {}

  fallbacksOf(transport: string): Fallbacks {
    return {
      report: (occasion, { code, message: reason }) => {
        this.fallbacks.set(`${transport} ${occasion}`, { transport, occasion, reason });
        this.report(code, transport, occasion, reason);
      },
    };
  }

  /** Throws under `strict`, and otherwise warns once for each transport and occasion. */
  report(code: ErrorCode, transport: string, occasion: string, reason: string, peer?: Named): void {
    const message = this.publish(
      `${transport} cannot be used ${occasion}.`,
      { transport, occasion, reason },
      peer,
    );
    if (this.strict) {
      throw new HawserError(code, `${message} Turn strict off to accept a slower route.`);
    }
    this.warnOnce(
      code,
      `${transport} ${occasion}`,
      `${message} A slower route is used; peer.explain() shows which.`,
    );
  }

  /** Here `transports` itself has left no other way, so even `strict` only warns. */
  reportControlLink(peer: Named): void {
    const reason =
      "No transport in use carries packets. Add shm or tcp to the setting 'transports'.";
    const event = { transport: 'control', occasion: 'for data', reason };
    const message = this.publish('Data goes over the control link, which is slow.', event, peer);
    this.warnOnce('HAWSER_UNREACHABLE', event.transport, message);
  }

  /** Something broke, and the peer goes on without it. Closing that would help nobody, so `strict` only warns. */
  reportSetback(transport: string, reason: string, peer: Named): void {
    const event = { transport, occasion: 'on every connection', reason };
    const message = this.publish(`${transport} has lost a connection, and goes on.`, event, peer);
    this.warnOnce('HAWSER_UNREACHABLE', `${transport} ${event.occasion}`, message);
  }

  private publish(
    headline: string,
    event: { transport: string; occasion: string; reason: string },
    peer: Named | undefined,
  ): string {
    const message = `${headline} ${event.reason}${peer ? ` The peer is ${peer.text}.` : ''}`;
    debug('%s', message);
    if (downgradeEvents.hasSubscribers) downgradeEvents.publish(event);
    return message;
  }

  private warnOnce(code: ErrorCode, key: string, message: string): void {
    if (!this.warned.has(key)) warn(code, message);
    this.warned.add(key);
  }
}
