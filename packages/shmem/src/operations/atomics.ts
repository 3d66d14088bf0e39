import type { Region, RemoteRegion, TransferOptions, WaitOptions, Word } from '@hawser/core';
import type { TypedArray } from '../arguments.js';
import { DONE, ignore, invalid, show } from '../errors.js';
import { limited } from '../limits.js';
import type { Parts } from '../parts.js';
import { access } from './access.js';
import { type Memory, sourceFor } from './transfers.js';
import { type Cell, cellOf } from './words.js';

export type Update = 'fetchAdd' | 'fetchAnd' | 'fetchOr' | 'fetchXor' | 'swap';

/** What a put-with-signal does to its signal. */
export type SignalOperation = 'set' | 'add';

function decoded({ codec }: Cell, before: Promise<Word>): Promise<Word> {
  return codec.decode ? before.then(codec.decode) : before;
}

function checkIntegers({ codec }: Cell, name: string): void {
  if (!codec.integer)
    throw invalid(`${name} works on integers. Floats have fetch, swap and compareSwap.`);
}

export function update(
  parts: Parts,
  name: Update,
  cell: Cell,
  value: unknown,
  rank: number,
  options?: WaitOptions,
): Promise<Word> {
  if (name !== 'swap') checkIntegers(cell, name);
  const word = cell.codec.encode(value);
  return decoded(
    cell,
    access(parts, rank, cell.segment, options, (remote, given) =>
      remote[name](cell.offset, word, given),
    ),
  );
}

export function fetch(
  parts: Parts,
  cell: Cell,
  rank: number,
  options?: WaitOptions,
): Promise<Word> {
  const nothing = cell.codec.encode(0);
  return decoded(
    cell,
    access(parts, rank, cell.segment, options, (remote, given) =>
      remote.fetchOr(cell.offset, nothing, given),
    ),
  );
}

export function compareSwap(
  parts: Parts,
  cell: Cell,
  expected: unknown,
  value: unknown,
  rank: number,
  options?: WaitOptions,
): Promise<Word> {
  const [old, word] = [cell.codec.encode(expected), cell.codec.encode(value)];
  return decoded(
    cell,
    access(parts, rank, cell.segment, options, (remote, given) =>
      remote.compareSwap(cell.offset, old, word, given),
    ),
  );
}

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

/** Checks everything first, so that a mistake leaves neither the data nor the signal. */
export function putSignal(
  parts: Parts,
  ...[dest, source, signals, index, value, operation, rank, options]: SignalArguments
): Promise<void> {
  const cell = cellOf(parts, signals, index, value);
  const place = parts.objects.locate(dest, 'The destination');
  const data = sourceFor(place, dest, source);
  const name = ({ set: 'swap', add: 'fetchAdd' } as const)[operation];
  if (!['set', 'add'].includes(operation))
    throw invalid(`A signal's operation is 'set' or 'add', not ${show(operation)}.`);
  checkIntegers(cell, 'A signal');
  const word = cell.codec.encode(value);
  const link = parts.completion.use(parts.links.to(rank));
  const signal = (remote: RemoteRegion): Promise<Word> => {
    link.peer!.fence();
    return remote[name](cell.offset, word);
  };

  // Such a put fails only with its peer, so the signal can be issued right behind it.
  const plain = options === undefined && place.segment.onHost && ArrayBuffer.isView(data);
  const [target, remote] = [link.ready(place.segment), link.ready(cell.segment)];
  if (plain && target !== undefined && remote !== undefined) {
    const written = target.put(data, place.offset);
    const signalled = signal(remote);
    return signalled.then(() => written);
  }

  // Any other holds the link's line until it is over, since a failed put must not signal.
  const inTurn = (given?: TransferOptions): Promise<void> => {
    let writing = DONE;
    const write = async (): Promise<RemoteRegion> => {
      const [copy, flags] = [await link.attach(place.segment), await link.attach(cell.segment)];
      await (writing = copy.put(data, place.offset, given));
      return flags;
    };
    return link.later(write, signal, given?.signal).then(ignore, async (error: unknown) => {
      await writing.catch(ignore);
      throw error;
    });
  };
  if (options === undefined) return inTurn();
  return limited('put with signal', options, (limit) =>
    inTurn({ signal: limit, stream: options.stream, event: options.event }),
  );
}
