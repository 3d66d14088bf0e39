import { ignore } from '../errors.js';
import { memoryBarrier } from '../progress/board.js';
import { cancellable, type WaitOptions } from '../progress/cancellation.js';
import { pacer } from '../progress/pacer.js';
import type { Connection } from './connection.js';

export function flush(connection: Connection, options: WaitOptions | undefined): Promise<void> {
  const { scheduler, lane, outbox, board } = connection;
  memoryBarrier();
  const settled = scheduler.clear && scheduler.quiet && lane.hasDelivered(outbox.lastPacket);
  if (options === undefined && settled && !connection.hasUnflushedPuts() && board.alive) {
    return pacer.finish(0);
  }
  return cancellable('flush', options, async (wait) => {
    if (!connection.usable) throw scheduler.takeFailure() ?? scheduler.refusal!;
    const { index, drained } = scheduler.mark();
    await wait.race(drained);
    const delivered = await wait.race(confirm(connection));
    memoryBarrier();
    const failure = scheduler.takeFailure(index) ?? (delivered ? undefined : connection.error);
    if (failure !== undefined) throw failure;
    await pacer.finish(0);
  });
}

/** Whether all that has left is at the peer. */
async function confirm(connection: Connection): Promise<boolean> {
  const { lane, outbox, board } = connection;
  const messages = outbox.count;
  const envelopes = lane.hasDelivered(outbox.lastPacket) ? undefined : lane.flush().catch(ignore);
  const puts = await connection.flushPuts().then(
    () => true,
    () => false,
  );
  await envelopes;
  if (connection.error === undefined && board.alive) return true;
  // A peer may well close on our last message, before it has seen the flush.
  await connection.closed.promise;
  return puts && (connection.peerReceived ?? -1) >= messages;
}
