// These reports walk the queues, so that operations need keep no records for them.
import type { LocalRegion } from '../memory/local-region.js';
import { ANY_TAG } from '../messages/tag-queue.js';
import { type Pending, PendingList } from '../observe/pending.js';
import type { PeerStats } from '../observe/stats.js';
import type { Connection } from './connection.js';

const ANSWER = "the peer's event loop to answer";

/** By the name that a region's wait has in errors. `Watches` counts those of `waitUntil`. */
const REGION_WAITS: Partial<Record<string, [operation: string, waitsFor: string]>> = {
  acquire: ['acquire', 'room in its pool, where a freed part stays until no peer uses it'],
  read: ['readFrom', 'its stream'],
  write: ['writeTo', 'its stream'],
};

/** The calls that wait for a pool or a stream. */
export function onRegions(regions: Iterable<LocalRegion>): Pending[] {
  const list = new PendingList();
  for (const region of regions) {
    for (const { what } of region.allWaits()) {
      const row = REGION_WAITS[what];
      if (row !== undefined) list.add(...row);
    }
  }
  return list.all;
}

/** What should end with no further call on this side. */
export function outgoing(connection: Connection): Pending[] {
  const { link, scheduler, sender, inbox, channels } = connection;
  const list = new PendingList(() => link.label.text);
  for (const [name, { count, bytes }] of Object.entries(scheduler.posted)) {
    list.add(name, 'its transport to finish, or the peer to answer', count, bytes);
  }
  const obstacle = sender.credit.short
    ? 'the peer to receive earlier messages, which fill its core.messageWindow'
    : `room in ${channels.main.name}, which the peer's event loop makes`;
  for (const waiting of sender.queue) {
    for (const { tag, byteLength } of waiting.unsent())
      list.add('send', obstacle, 1, byteLength, tag);
  }
  const { count, bytes } = sender.rendezvous.waiting;
  list.add('send', 'the peer to receive it', count, bytes);
  for (const [{ name, byteLength }, fenced] of scheduler.queued()) {
    const turn = fenced
      ? 'the operations before a fence'
      : `one of the ${scheduler.maxRunning} running operations`;
    list.add(name, turn, 1, byteLength);
  }
  list.add('receive', 'the rest of its message', inbox.delivery.unsettled.count);
  for (const name of link.calls.unanswered) list.add(name === 'pack' ? 'attach' : name, ANSWER);
  list.add('flush', 'earlier operations, and the peer to confirm them', connection.flushes);
  if (!connection.usable) list.add('close', 'earlier operations, and the peer to confirm them');
  return list.all;
}

/** What may rightly wait for ever. */
export function incoming({ link, inbox }: Connection): Pending[] {
  const list = new PendingList(() => link.label.text);
  const { matcher, flows } = inbox;
  for (const { tag } of matcher.receives)
    list.add('receive', 'a message', 1, 0, tag === ANY_TAG ? undefined : tag);
  for (const { tag, byteLength } of matcher.arrivals)
    list.add('message', 'a receive or a handler here', 1, byteLength, tag);
  list.add('receive', 'the peer to write to a stream', [...flows.matcher.receives].length);
  for (const { byteLength } of flows.matcher.arrivals)
    list.add('message', 'a stream to be read here', 1, byteLength);
  return list.all;
}

/** A number that changes whenever an operation with this peer gets any further, if there is one. */
export function progressOf(connection: Connection): number | undefined {
  const { scheduler, sender, inbox, link, channels, flushes, usable } = connection;
  const waiting =
    scheduler.unsettled.count + inbox.delivery.unsettled.count + link.calls.unanswered.length;
  if (waiting + flushes === 0 && usable) return undefined;
  const moving =
    scheduler.posted.put.count + scheduler.posted.get.count + inbox.delivery.active.count > 0;
  let sum = scheduler.ended + link.calls.answered + (sender.queue.first ? sender.count : 0);
  for (const { responder, packets, offload } of channels.all) {
    if (sender.rendezvous.waiting.count > 0) sum += responder?.requests ?? 0;
    if (moving) sum += (packets?.sent ?? 0) + (offload?.progress ?? 0);
  }
  return sum;
}

export function statsOf({ link, scheduler, sender, inbox, channels }: Connection): PeerStats {
  let inFlight = scheduler.unsettled.count + inbox.delivery.unsettled.count;
  let [queuedBytes, unreceivedBytes] = [0, 0];
  for (const [{ byteLength }] of scheduler.queued()) queuedBytes += byteLength;
  for (const waiting of sender.queue) {
    const unsent = waiting.unsent();
    // Small messages wait together as one operation.
    inFlight += unsent.length - 1;
    for (const { byteLength } of unsent) queuedBytes += byteLength;
  }
  for (const { arrivals } of inbox.matchers)
    for (const { inline } of arrivals) unreceivedBytes += inline.length;
  const windowSize = channels.peerWindow;
  const windowUsed = windowSize - sender.credit.available;
  return {
    inFlight,
    queuedBytes,
    windowUsed,
    windowSize,
    unreceivedBytes,
    transports: link.ledgers.snapshot(),
  };
}
