import type { HawserError } from '../errors.js';
import { describePlace } from '../provider/hosts.js';
import type { LinkAddress } from '../provider/platform.js';
import { debug, refusalEvents } from './events.js';

/** Counts and publishes the callers that a context has turned away. */
export class Refusals {
  count = 0;

  /** `caller` is absent for a Unix socket. */
  readonly report = (error: HawserError, caller: LinkAddress | undefined): void => {
    this.count++;
    debug(
      'refused a caller at %s: %s',
      caller ? describePlace(caller) : 'this host',
      error.message,
    );
    if (refusalEvents.hasSubscribers) refusalEvents.publish({ caller, error });
  };
}
