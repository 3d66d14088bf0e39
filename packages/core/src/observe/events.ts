import { channel } from 'node:diagnostics_channel';
import { debuglog } from 'node:util';

/** Check `hasSubscribers` before building an event, so that nobody pays who does not listen. */
export const operationEvents = channel('hawser:operation');
export const errorEvents = channel('hawser:error');
export const peerEvents = channel('hawser:peer');
export const refusalEvents = channel('hawser:refusal');
export const downgradeEvents = channel('hawser:downgrade');

/** Prints under NODE_DEBUG=hawser. Never pass it an address, a key or a secret. */
export const debug = debuglog('hawser');
