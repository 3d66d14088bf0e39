import type { LinkSocket } from '@hawser/core/provider';
import { addon, hasAddon, system } from './addon.js';
import { UnixSocket } from './unix-socket.js';

export { countLingering } from './lingering.js';
export { isNode } from './runtime.js';

/** Opens a copy of a socket that this process was started with. */
export function copyOfSocket(descriptor: number): LinkSocket {
  return new UnixSocket(system((native) => native.socketInherit(descriptor)));
}

/** What PEs need of the addon. The PMIx calls load libpmix, and give counts as text too. */
export interface ShmemAddon {
  /** Gives this process's rank. */
  pmixStart(): Promise<string>;
  pmixPublish(key: string, value: string): Promise<void>;
  pmixFence(): Promise<unknown>;
  /** Without a rank, a fact about the whole job. */
  pmixLookUp(key: string, rank?: number): Promise<string>;
  pmixFinish(): Promise<void>;
  pmixAbort(status: number, message: string): void;
  /** Says whether it has a kernel for the target's type. The target may be one of the operands. */
  reduce(
    operation: string,
    target: ArrayBufferView,
    left: ArrayBufferView,
    right: ArrayBufferView,
  ): boolean;
}

/** Throws the reason if the addon does not load. */
export function shmemAddon(): ShmemAddon {
  return addon() as unknown as ShmemAddon;
}

/** For what PEs can also do without the addon. */
export function shmemAddonIfLoaded(): ShmemAddon | undefined {
  return hasAddon() ? shmemAddon() : undefined;
}
