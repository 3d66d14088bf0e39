import type { Group } from './group.js';

/** Not empty, since core has a shorter path for a message with bytes. */
const ARRIVED = Uint8Array.of(0xba);

/** Dissemination: after each round, a member has heard of twice as many. */
export async function synchronize(group: Group): Promise<void> {
  for (let distance = 1; distance < group.size; distance *= 2) {
    const sent = group.send(group.ahead(distance), ARRIVED);
    const from = group.ahead(-distance);
    await sent;
    const { byteLength, data } = await group.next(from);
    if (byteLength !== 1 || data[0] !== ARRIVED[0]) throw group.mismatch(from);
  }
}

/** A PE whose operations failed still takes part, so that the others do not wait for ever. */
export async function barrier(group: Group): Promise<void> {
  const { completion } = group.parts;
  const draining = completion.drain();
  if (draining !== undefined) await draining;
  await synchronize(group);
  completion.report();
}
