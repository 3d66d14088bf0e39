import type { Group } from './group.js';

/** Not empty, since core's fast path is for messages that have bytes. */
const ARRIVED = Uint8Array.of(0xba);

/** The last send that was awaited. Sends that finish at once all return the same promise. */
let lastSent: Promise<void> | undefined;

/**
 * A dissemination barrier: after each round, a member knows of twice as many that have arrived.
 * `barrier` and `sync` queue behind the team's other collectives. A `step` is part of a collective
 * that is running already.
 *
 * It is all one function, since each await costs a tenth of a barrier between two cores.
 */
export async function synchronize(
  group: Group,
  as: 'barrier' | 'sync' | 'step' = 'step',
): Promise<void> {
  const { completion } = group.parts;
  const turn = as === 'step' ? undefined : group.enter('barrier');
  if (turn !== undefined) await turn;
  try {
    const draining = as === 'barrier' ? completion.drainBeforeSignal() : undefined;
    if (draining !== undefined) await draining;
    const flags = as === 'step' ? undefined : group.flags;
    flags?.begin();
    for (let round = 0, distance = 1; distance < group.size; round++, distance *= 2) {
      const to = group.ahead(distance);
      const sent = flags ? flags.raise(round, to) : group.send(to, ARRIVED);
      if (sent !== lastSent) await sent;
      lastSent = sent;
      if (flags) {
        const raised = flags.wait(round);
        if (raised === undefined) continue;
        group.awaited = group.ahead(-distance);
        await raised;
        continue;
      }
      const from = group.ahead(-distance);
      const { byteLength, data } = await group.next(from);
      if (byteLength !== 1 || data[0] !== ARRIVED[0]) throw group.mismatch(from);
    }
  } finally {
    if (as !== 'step') group.leave();
  }
  // A PE whose operations failed has still taken part, so that the others do not wait for ever.
  if (as === 'barrier') completion.report();
}
