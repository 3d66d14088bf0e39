import type { Allocation, DeviceAllocation, MemoryKind } from '@hawser/core/provider';
import { isCausedBy } from './errors.js';
import type { Fabric } from './fabric.js';
import { showVersion, version } from './library.js';
import { deregister, register } from './register.js';

/** Two pages, of the largest size that Linux hosts have. */
const TRIAL_BYTES = 2 * 65_536;

/** What the NICs can do with one kind of memory. */
export type Finding =
  | { readonly usable: true; readonly peerToPeer: true }
  | { readonly usable: boolean; readonly peerToPeer: false; readonly reason: string };

const DIRECT: Finding = { usable: true, peerToPeer: true };
export const unusable = (reason: string): Finding => ({ usable: false, peerToPeer: false, reason });
export const indirect = (reason: string): Finding => ({ usable: true, peerToPeer: false, reason });

function uninitialised(kind: string, library: number): Finding {
  const remedy =
    kind === 'neuron' && library < version(2, 5)
      ? 'Before 2.5 it does so only if Neuron memory is allocated before the first peer connects.'
      : "AWS's EFA installer has a build that does.";
  return unusable(
    `libfabric ${showVersion(library)} has not initialised ${kind} memory. ${remedy}`,
  );
}

/** Why it is unusable, if that is known without trying. */
export function ruleOut(fabric: Fabric, kind: string): Finding | undefined {
  if (kind !== 'cuda' && !fabric.rdmaRead)
    return unusable(`These NICs have no RDMA read, which ${kind} memory needs.`);
  return fabric.deviceMemory ? undefined : uninitialised(kind, fabric.library);
}

/** Registers a little memory, on the device of `first`, and releases everything. */
export function tryKind(fabric: Fabric, kind: MemoryKind, first: DeviceAllocation): Finding {
  // Nothing can be allocated on a Gaudi from here.
  if (kind.name === 'synapse') return DIRECT;
  let trial: Allocation;
  try {
    trial = kind.allocate(TRIAL_BYTES, first.device);
  } catch (error) {
    return unusable(`A trial allocation failed. ${(error as Error).message}`);
  }
  try {
    const rail = fabric.railsNear(trial)[0]!;
    deregister(fabric, register(fabric, rail, trial, 'read-write'));
    return rail.refusesPeerToPeer
      ? indirect('libfabric has found no peer-to-peer path to the device.')
      : DIRECT;
  } catch (error) {
    return isCausedBy(error, 'ENOSYS')
      ? uninitialised(kind.name, fabric.library)
      : indirect((error as Error).message);
  } finally {
    trial.free();
  }
}
