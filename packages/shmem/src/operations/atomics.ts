import { invalid, type WaitOptions, type Word } from '@hawser/core';
import type { Parts } from '../parts.js';
import { access } from './access.js';
import type { Cell } from './words.js';

export type Update = 'fetchAdd' | 'fetchAnd' | 'fetchOr' | 'fetchXor' | 'swap';

function decoded({ codec }: Cell, before: Promise<Word>): Promise<Word> {
  return codec.decode ? before.then(codec.decode) : before;
}

export function checkIntegers({ codec }: Cell, name: string): void {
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
