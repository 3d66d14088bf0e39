// The long way round for one-sided operations: every check, then the peer's scheduler.
import { Operation } from '../progress/operation.js';
import { invalid } from '../errors.js';
import { type Data, toSpan } from '../api/region.js';
import { applyAtomic, type Atomic, widthOf, type Word, wordIn } from '../memory/words.js';
import type { WaitOptions } from '../progress/cancellation.js';
import { NO_BYTES } from '../channel/packets.js';
import {
  bytesOf,
  checkTag,
  checkTransferOptions,
  priorWork,
  show,
  type TransferOptions,
} from '../arguments.js';
import { recycleIndices } from '../transfer/index-copies.js';
import type { Layout } from '../transfer/layouts.js';
import { spanOf } from '../memory/places.js';
import type { Outgoing } from '../messages/sender.js';
import type { Attachment } from './attachment.js';
import { readOnly } from '../channel/exposure.js';
import { attachmentExposure } from '../channel/requests.js';

/** A message that is delivered only if, and after, an operation's bytes are visible. */
export interface Notify {
  /** As for `Peer.send`. */
  readonly tag?: number;
  /** Copied when the call is made. */
  readonly data?: ArrayBufferView;
}

/** What a put or a get takes. */
export interface RemoteOptions extends TransferOptions {
  /** Tells the region's owner when the operation is done. */
  readonly notify?: Notify;
}

function toNotice(notify: unknown): Outgoing | undefined {
  if (notify === undefined) return undefined;
  const { tag = 0, data = NO_BYTES } = { ...(notify as Notify) };
  if (
    typeof notify !== 'object' ||
    notify === null ||
    ArrayBuffer.isView(notify) ||
    !ArrayBuffer.isView(data)
  ) {
    throw invalid(`notify must be { tag, data }, with data a typed array, not ${show(notify)}.`);
  }
  return {
    source: spanOf(bytesOf(data).slice()),
    tag: checkTag(tag),
    synchronous: false,
    after: undefined,
  };
}

/** Throws a caller's own mistakes. Any other failure is the promise's. */
export function transfer(
  attachment: Attachment,
  name: 'put' | 'get',
  data: Data,
  describe: (targetSize: number, sourceSize: number) => Layout,
  options: RemoteOptions | undefined,
): Promise<void> {
  const { connection, shape } = attachment;
  const local = toSpan(data, name === 'get');
  const { byteLength, plans } =
    name === 'put'
      ? describe(shape.byteLength, local.byteLength)
      : describe(local.byteLength, shape.byteLength);
  if (name === 'put' && shape.access === 'read') throw readOnly();
  checkTransferOptions(options);
  const notice = toNotice(options?.notify);
  const after = priorWork(options);
  const planned = attachment.way(name, local.place.kind, byteLength);

  const operation = new Operation<void>(
    connection,
    name,
    options,
    [local.place, attachment.transfers],
    async () => {
      if (after !== undefined) await operation.waitForWork(after, local.place, shape.kind);
      const way = await attachment.move(name, planned, local, plans, operation);
      if (name === 'put' && way.direct) {
        if (notice !== undefined) await way.path.direct?.flush();
        connection.board.wakeWatcher();
      }
      way.tally.count(byteLength);
      if (plans.length === 1) recycleIndices(plans[0]!);
      if (notice !== undefined)
        connection.scheduler.follow(operation, connection.sending(notice, undefined));
    },
  );
  operation.ledger = planned.path.ledger;
  return connection.scheduler.submit(operation, attachment.refusal);
}

/** The offset and the words have been checked. */
export function atomic(
  attachment: Attachment,
  offset: number,
  change: Atomic,
  options: WaitOptions | undefined,
): Promise<Word> {
  const { connection } = attachment;
  if (attachment.shape.access === 'read') throw readOnly();
  const width = widthOf(change.value);
  const { place, path, tally, offset: start } = attachment.way('atomic', 'host', width);
  const operation: Operation<Word> = new Operation(
    connection,
    'atomic',
    options,
    [attachment.transfers],
    async () => {
      attachment.check();
      let before: Word;
      if (place.sort === 'host') {
        before = applyAtomic(wordIn(place.part(start + offset, width)), 0, change);
        connection.board.wakeWatcher();
      } else {
        before = await path.emulation!.atomic(
          attachmentExposure(attachment.id),
          offset,
          change,
          operation,
        );
      }
      tally.count(width);
      return before;
    },
  );
  operation.ledger = path.ledger;
  return connection.scheduler.submit(operation, attachment.refusal);
}
