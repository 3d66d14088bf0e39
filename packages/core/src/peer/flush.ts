import { ignore } from '../errors.js';
import { memoryBarrier } from '../progress/board.js';
import { cancellable, type WaitOptions } from '../progress/cancellation.js';
import { pacer } from '../progress/pacer.js';
import type { Connection } from './connection.js';

export function flush(connection: Connection, options: WaitOptions | undefined): Promise<void> {
  const { scheduler, channels, sender, link } = connection;
  memoryBarrier();
  const settled = scheduler.clear && scheduler.quiet && sender.delivered;
  if (options === undefined && settled && !channels.hasUnflushedPuts() && link.board.alive) {
    return pacer.finish(0);
  }
  return cancellable('flush', options, async (wait) => {
    if (!connection.usable) throw scheduler.takeFailure() ?? scheduler.refusal!;
    const { index, drained } = scheduler.mark();
    let delivered: boolean;
    wait.label = link.label;
    connection.flushes++;
    try {
      await wait.race(drained);
      delivered = await wait.race(confirm(connection));
    } finally {
      connection.flushes--;
    }
    memoryBarrier();
    const failure = scheduler.takeFailure(index) ?? (delivered ? undefined : link.error);
    if (failure !== undefined) throw failure;
    await pacer.finish(0);
  });
}

/** Whether every put and message that has been sent has reached the peer. */
async function confirm({ channels, sender, link, closed }: Connection): Promise<boolean> {
  const messages = sender.count;
  const envelopes = sender.confirm().catch(ignore);
  const puts = await channels.flushPuts().then(
    () => true,
    () => false,
  );
  await envelopes;
  if (link.error === undefined && link.board.alive) return true;
  await closed.promise;
  return puts && sender.peerReceived >= messages;
}
