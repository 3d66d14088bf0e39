// Contexts in this process, closed when the test ends.
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { open } from 'hawser';

export { folder } from '../../../../test/folder.js';

export const code = (name) => ({ code: `HAWSER_${name}` });

export async function opened(t, options) {
  const context = await open(options);
  t.teardown(() => context.close());
  return context;
}

/** `peer` is the user's view of the owner, and `back` the owner's view of the user. */
export async function pair(t, options, ownerOptions = options) {
  const [user, owner] = [await opened(t, options), await opened(t, ownerOptions)];
  const [peer, back] = await Promise.all([user.connect(owner.address), owner.accept()]);
  return { user, owner, peer, back };
}

/** A pair, with a region of the owner's that the user has attached. */
export async function attached(t, byteLength, options) {
  const sides = await pair(t, options);
  const region = sides.owner.allocate(byteLength);
  return { ...sides, region, remote: await sides.peer.attach(region.export()) };
}

/** What a diagnostics channel publishes from now on. */
export function published(t, channel) {
  const events = [];
  const record = (event) => events.push(event);
  subscribe(channel, record);
  t.teardown(() => unsubscribe(channel, record));
  return events;
}

/** The process's warnings from now on, which are kept from the terminal. */
export function warnings(t) {
  const seen = [];
  const { emitWarning } = process;
  process.emitWarning = (message, { code }) => seen.push({ code, message });
  t.teardown(() => (process.emitWarning = emitWarning));
  return seen;
}
