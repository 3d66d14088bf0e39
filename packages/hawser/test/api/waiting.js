import { setImmediate as turn, setTimeout as sleep } from 'node:timers/promises';
import { GRACE_MS } from '../../../core/dist/control/link.js';

export async function turns(count) {
  for (let i = 0; i < count; i++) await turn();
}

/** For a change that no event tells of. The test's own timeout bounds it. */
export async function until(condition) {
  while (!(await condition())) await sleep(2);
}

/** Gives what must not happen the time to. A slow machine can only make a test more lenient. */
export function isPending(promise, milliseconds = 40) {
  const settled = () => false;
  return Promise.race([promise.then(settled, settled), sleep(milliseconds, true)]);
}

/** Whether the peer is still open when a grace that began now would be over. */
export const outlivesGrace = (peer) => isPending(peer.closed, GRACE_MS + 200);

/** The code that a promise rejects with, or `undefined`. */
export const codeOf = (promise) =>
  promise.then(
    () => undefined,
    ({ code }) => code,
  );
