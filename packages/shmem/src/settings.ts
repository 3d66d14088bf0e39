import { HawserError } from '@hawser/core';

const DEFAULT_HEAP_BYTES = 64 << 20;
/** The second is the name that OpenSHMEM has deprecated. */
const SIZE_VARIABLES = ['SHMEM_SYMMETRIC_SIZE', 'SMA_SYMMETRIC_SIZE'];

/**
 * Follows OpenSHMEM's grammar, unlike Hawser's other sizes: it rounds up, and ignores what follows
 * the suffix.
 */
export function parseSymmetricSize(text: string): number | undefined {
  const match = /^\+?((?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?)(?:([kmgt]).*)?$/is.exec(text);
  if (match === null) return undefined;
  const power = ['', 'k', 'm', 'g', 't'].indexOf(match[2]?.toLowerCase() ?? '');
  const bytes = Math.ceil(Number(match[1]) * 1024 ** power);
  return Number.isSafeInteger(bytes) ? bytes : undefined;
}

/** The size of the first segment. `setting` is `shmem.heapSize`. */
export function heapBytes(setting: number | undefined, env: NodeJS.ProcessEnv): number {
  const name = SIZE_VARIABLES.find((each) => env[each]?.trim());
  if (name === undefined) return setting ?? DEFAULT_HEAP_BYTES;
  const bytes = parseSymmetricSize(env[name]!.trim());
  if (bytes !== undefined) return setting ?? bytes;
  throw new HawserError(
    'HAWSER_CONFIG',
    `${name} is '${env[name]!}'. It takes a number, and perhaps k, m, g or t, as in 512m or 1.5G.`,
  );
}
