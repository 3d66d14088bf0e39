import type { HawserError } from '../errors.js';

/** Where a provider says that it does something by slower means than it should. */
export interface Fallbacks {
  /**
   * Warns once, and shows the reason in `explain()`. Under `strict` it throws. `occasion` completes
   * the sentence "This transport cannot be used ...".
   */
  report(occasion: string, reason: HawserError): void;
}
