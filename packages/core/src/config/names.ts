import { distance } from '../commonjs.js';
import type { ProviderDefinition } from '../provider/define.js';

/** Makes `maxEager`, `max_eager` and `MAX-EAGER` the same name. */
export function fold(name: string): string {
  return name.toLowerCase().replace(/[-_\s]/g, '');
}

/** The variable for a top-level key, or for a section and one of its settings. */
export function variableFor(...names: readonly string[]): string {
  const words = ['hawser', ...names].join('_').replace(/([a-z\d])([A-Z])/g, '$1_$2');
  return words.replaceAll('-', '_').toUpperCase();
}

/** A match by name wins over a match by alias. */
export function findNamed<T extends Pick<ProviderDefinition, 'name' | 'aliases'>>(
  name: string,
  candidates: readonly T[],
): T | undefined {
  const matches = (other: string): boolean => fold(other) === fold(name);
  return (
    candidates.find((candidate) => matches(candidate.name)) ??
    candidates.find((candidate) => candidate.aliases?.some(matches))
  );
}

function edits(typed: string, meant: string): number {
  const letters = (word: string): string => word.split('').sort().join('');
  // Count swapped letters as one edit, so that `acb` is nearer to `abc` than `axy` is.
  return letters(typed) === letters(meant) ? 1 : distance(typed, meant);
}

function nearest(name: string, known: readonly string[]): string | undefined {
  const far = (other: string): number => edits(fold(name), fold(other));
  return known.toSorted((a, b) => far(a) - far(b))[0];
}

/** The known name that this is probably a misspelling of. `undefined` if it may be a real name. */
export function misspelt(name: string, known: readonly string[]): string | undefined {
  const best = nearest(name, known);
  if (best === undefined) return undefined;
  const [typed, meant] = [fold(name), fold(best)];
  return edits(typed, meant) <= Math.max(1, meant.length >> 2) ? best : undefined;
}

/** Sentences for an error, which suggest the nearest name if one is near, and list all of them. */
export function suggest(name: string, known: readonly string[]): string {
  const best = guess(name, known);
  const all = known.length ? `The choices are ${known.join(', ')}.` : 'There are none here.';
  return best === undefined ? all : `Did you mean '${best}'? ${all}`;
}

/**
 * The known name to suggest for one that is certainly wrong. It is more lenient than `misspelt`.
 */
export function guess(name: string, known: readonly string[]): string | undefined {
  const typed = fold(name);
  const best = nearest(name, known);
  const near = best !== undefined && edits(typed, fold(best)) <= Math.ceil(typed.length / 2);
  if (near) return best;
  return known.find((other) => fold(other).includes(typed) || typed.includes(fold(other)));
}
