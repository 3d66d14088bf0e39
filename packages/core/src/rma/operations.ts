// Puts, gets and atomics that go through the peer's scheduler. Their arguments have been checked.
import type { PriorWork } from '../arguments.js';
import { attachmentExposure } from '../channel/requests.js';
import type { Span } from '../memory/places.js';
import { applyAtomic, type Atomic, widthOf, type Word, wordIn } from '../memory/words.js';
import { acquire } from '../progress/board.js';
import type { WaitOptions } from '../progress/cancellation.js';
import { type AnyOperation, Operation } from '../progress/operation.js';
import { recycleIndices } from '../transfer/index-copies.js';
import type { Layout } from '../transfer/layouts.js';
import { overlapping } from '../transfer/overlap.js';
import type { Attachment } from './attachment.js';

export interface Transfer {
  readonly name: 'put' | 'get';
  readonly local: Span;
  readonly layout: Layout;
  readonly after: PriorWork | undefined;
  /** Runs once the bytes are visible. The operation settles only after any promise that it gives. */
  readonly notify: ((operation: AnyOperation) => Promise<void> | undefined) | undefined;
}

export function transfer(
  attachment: Attachment,
  { name, local, layout: { byteLength, plans }, after, notify }: Transfer,
  options: WaitOptions | undefined,
): Promise<void> {
  const { link, shape, routes, transfers } = attachment;
  if (attachment.overlaps(name, local, plans)) throw overlapping();
  const planned = routes.choose(name, local.place.kind, byteLength);
  const body = async (operation: AnyOperation): Promise<void> => {
    routes.checkRules(name, local.place.kind, byteLength);
    if (after) await link.services.memories.waitForWork(after, local.place, shape.kind, operation);
    const route = await attachment.move(name, planned, local, plans, operation);
    if (name === 'put' && route.direct) {
      if (notify !== undefined) await route.channel.direct?.flush();
      link.board.wakeWatcher();
    }
    if (name === 'get') acquire();
    if (plans.length === 1) recycleIndices(plans[0]!);
    if (operation.error !== undefined) throw operation.error;
    route.tally.count(byteLength);
    const notified = notify?.(operation);
    if (notified === undefined) return;
    // The owner may await a revocation of this key before it receives any more.
    operation.leaveActivity();
    await notified;
  };
  const operation = new Operation(link, name, options, local.place, body, transfers);
  operation.ledger = planned.channel.ledger;
  operation.byteLength = byteLength;
  return attachment.scheduler.submit(operation, attachment.refusal);
}

export function atomic(
  attachment: Attachment,
  offset: number,
  change: Atomic,
  options: WaitOptions | undefined,
): Promise<Word> {
  const { link, routes, transfers } = attachment;
  const width = widthOf(change.value);
  let route = routes.choose('atomic', 'host', width);
  const body = async (operation: AnyOperation): Promise<Word> => {
    attachment.check();
    if (routes.isAbandoned(route)) route = routes.choose('atomic', 'host', width);
    const { place, channel, tally } = route;
    let before: Word;
    if (place.sort === 'host') {
      before = applyAtomic(wordIn(routes.windowOn(place).part(offset, width)), 0, change);
      link.board.wakeWatcher();
    } else {
      try {
        const exposure = attachmentExposure(attachment.id);
        before = await routes.emulationOf(route).atomic(exposure, offset, change, operation);
      } finally {
        // It cannot be done again, as it may have happened. But it must not happen later.
        if (!channel.open) await attachment.channels.lossesSettled;
      }
    }
    tally.count(width);
    return before;
  };
  const operation = new Operation(link, 'atomic', options, undefined, body, transfers);
  operation.ledger = route.channel.ledger;
  operation.byteLength = width;
  return attachment.scheduler.submit(operation, attachment.refusal);
}
