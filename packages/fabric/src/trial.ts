import type { Allocation, DeviceAllocation, MemoryKind } from '@hawser/core/provider';
import { isCausedBy } from './errors.js';
import type { Fabric } from './fabric.js';
import { deregister, register } from './register.js';

/** Two pages, of the largest size that Linux hosts have. */
const TRIAL_BYTES = 2 * 65_536;

/** What the NICs can do with one kind of memory. */
export type Finding =
  | { readonly usable: true; readonly peerToPeer: true }
  | {
      readonly usable: boolean;
      readonly peerToPeer: false;
      readonly reason: string;
      /** A setting asks for this, so it is no news. */
      readonly chosen?: boolean;
    };

/** The NICs reach that memory. */
export const DIRECT: Finding = { usable: true, peerToPeer: true };
/** The transport does not know that kind of memory at all. */
export const unusable = (reason: string): Finding => ({ usable: false, peerToPeer: false, reason });
export const indirect = (reason: string): Finding => ({ usable: true, peerToPeer: false, reason });

/** For the setting `disableP2p` of that transport. */
export const switchedOff = (transport: string): Finding => ({
  usable: true,
  peerToPeer: false,
  reason: `FI_HMEM_DISABLE_P2P or ${transport}.disableP2p has switched it off.`,
  chosen: true,
});

/** Registers a little memory, on the device of `first`, and releases everything. */
export function tryKind(fabric: Fabric, kind: MemoryKind, first: DeviceAllocation): Finding {
  const uninitialised = unusable(fabric.profile.memory.whyUnknown(kind.name, fabric.library));
  if (!fabric.deviceMemory) return uninitialised;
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
    return isCausedBy(error, 'ENOSYS') ? uninitialised : indirect((error as Error).message);
  } finally {
    trial.free();
  }
}

/** Gives what `judge` finds of the open NICs, or why they do not open. */
export function withOpenNics(open: () => Fabric, judge: (fabric: Fabric) => Finding): Finding {
  let fabric: Fabric;
  try {
    fabric = open();
  } catch (error) {
    return unusable((error as Error).message);
  }
  return judge(fabric);
}
