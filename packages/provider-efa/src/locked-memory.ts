import { readFileSync } from 'node:fs';
import { HawserError } from '@hawser/core/provider';
import { RAISE_LOCKED_MEMORY } from './errors.js';

const CAP_IPC_LOCK = 1n << 14n;

/** Registration pins pages, and libfabric reports a refusal late and as a lack of memory. */
export function checkLockedMemory(needed: number): void {
  const [limits, status] = ['limits', 'status'].map((name) =>
    readFileSync(`/proc/self/${name}`, 'utf8'),
  ) as [string, string];
  const limit = Number(/^Max locked memory +(\d+)/m.exec(limits)?.[1] ?? Infinity);
  const capabilities = BigInt(`0x${/^CapEff:\s*(\w+)/m.exec(status)?.[1] ?? '0'}`);
  if (limit >= needed || (capabilities & CAP_IPC_LOCK) !== 0n) return;
  throw new HawserError(
    'HAWSER_NO_RESOURCE',
    `This process may lock ${limit} bytes of memory, and efa.minLockedMemory asks for ${needed}. ${RAISE_LOCKED_MEMORY}`,
  );
}
