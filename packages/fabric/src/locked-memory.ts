import { readFileSync, readlinkSync } from 'node:fs';
import { HawserError } from '@hawser/core/provider';
import { RAISE_LOCKED_MEMORY } from './errors.js';
import { orNothing } from './sysfs.js';

const CAP_IPC_LOCK = 1n << 14n;
/** The kernel gives its first user namespace this inode. */
const HOSTS_USER_NAMESPACE = 'user:[4026531837]';

/** In any other user namespace, root has the capability to no effect. */
function mayLockWithoutLimit(): boolean {
  const status = readFileSync('/proc/self/status', 'utf8');
  const capabilities = BigInt(`0x${/^CapEff:\s*(\w+)/m.exec(status)?.[1] ?? '0'}`);
  const namespace = orNothing(() => readlinkSync('/proc/self/ns/user')) ?? HOSTS_USER_NAMESPACE;
  return (capabilities & CAP_IPC_LOCK) !== 0n && namespace === HOSTS_USER_NAMESPACE;
}

/** Registration pins pages, and libfabric reports a refusal late and as a lack of memory. */
export function checkLockedMemory(transport: string, needed: number): void {
  const limits = readFileSync('/proc/self/limits', 'utf8');
  const limit = Number(/^Max locked memory +(\d+)/m.exec(limits)?.[1] ?? Infinity);
  if (limit >= needed || mayLockWithoutLimit()) return;
  throw new HawserError(
    'HAWSER_NO_RESOURCE',
    `This process may lock ${limit} bytes of memory, and ${transport}.minLockedMemory asks for ${needed}. ${RAISE_LOCKED_MEMORY}`,
  );
}
