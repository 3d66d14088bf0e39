import {
  DONE,
  ignore,
  invalid,
  type Region,
  type RemoteRegion,
  type TransferOptions,
  type Word,
} from '@hawser/core';
import type { TypedArray } from '../arguments.js';
import { show } from '../errors.js';
import { limited } from '../limits.js';
import type { Parts } from '../parts.js';
import { checkIntegers, type Update } from './atomics.js';
import { type Memory, sourceFor } from './transfers.js';
import { cellOf } from './words.js';

/** What a put-with-signal does to its signal. */
export type SignalOperation = 'set' | 'add';

/** The arguments of a put with a signal. */
export type SignalArguments = [
  dest: Memory,
  source: Memory,
  signals: TypedArray | Region,
  index: number,
  value: Word,
  operation: SignalOperation,
  rank: number,
  options?: TransferOptions,
];

function updateFor(operation: unknown): Update {
  if (operation === 'set') return 'swap';
  if (operation === 'add') return 'fetchAdd';
  throw invalid(`A signal's operation is 'set' or 'add', not ${show(operation)}.`);
}

/** Checks everything first, so that a mistake leaves neither the data nor the signal. */
export function putSignal(
  parts: Parts,
  dest: Memory,
  source: Memory,
  signals: TypedArray | Region,
  index: number,
  value: Word,
  operation: SignalOperation,
  rank: number,
  options?: TransferOptions,
): Promise<void> {
  const cell = cellOf(parts, signals, index, value);
  const place = parts.objects.locate(dest, 'The destination');
  const data = sourceFor(place, dest, source);
  const name = updateFor(operation);
  checkIntegers(cell, 'A signal');
  const word = cell.codec.encode(value);
  const link = parts.completion.use(parts.links.to(rank));
  const signal = (remote: RemoteRegion): Promise<Word> => {
    link.peer!.fence();
    return remote[name](cell.offset, word);
  };

  const plain = options === undefined && place.segment.onHost && ArrayBuffer.isView(data);
  const [target, remote] = [link.ready(place.segment), link.ready(cell.segment)];
  if (plain && target !== undefined && remote !== undefined) {
    if (target.tryPut(data, place.offset)) return signal(remote).then(ignore);
    const written = target.put(data, place.offset);
    written.catch(ignore);
    // The put may still fail, as when its source is transferred, and then there must be no signal.
    return link.enqueue(() => written.then(() => remote), signal).then(ignore);
  }
  // In the other cases too, later operations on the link wait until the put has finished.
  const inTurn = (given?: TransferOptions): Promise<void> => {
    let writing = DONE;
    const write = async (): Promise<RemoteRegion> => {
      const [copy, flags] = [await link.attach(place.segment), await link.attach(cell.segment)];
      await (writing = copy.put(data, place.offset, given));
      return flags;
    };
    return link.enqueue(write, signal, given?.signal).then(ignore, async (error: unknown) => {
      await writing.catch(ignore);
      throw error;
    });
  };
  if (options === undefined) return inTurn();
  return limited('put with signal', options, (limit) =>
    inTurn({ signal: limit, stream: options.stream, event: options.event }),
  );
}
