import { type ErrorCode, HawserError } from '../errors.js';
import type { Fallbacks } from '../provider/fallbacks.js';
import { debug, downgradeEvents } from './events.js';
import { warn } from './warn.js';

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
  report(code: ErrorCode, transport: string, occasion: string, reason: string): void {
    const message = `${transport} cannot be used ${occasion}. ${reason}`;
    debug('%s', message);
    if (downgradeEvents.hasSubscribers) downgradeEvents.publish({ transport, occasion, reason });
    if (this.strict) {
      throw new HawserError(code, `${message} Turn strict off to accept a slower route.`);
    }
    const key = `${transport} ${occasion}`;
    if (this.warned.has(key)) return;
    this.warned.add(key);
    warn(code, `${message} A slower route is used; peer.explain() shows which.`);
  }
}
