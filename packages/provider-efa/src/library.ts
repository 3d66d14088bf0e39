import { HawserError } from '@hawser/core/provider';
import { BUILD_COMMAND, fabricAddon } from '@hawser/native';
import { checkLockedMemory } from './locked-memory.js';
import { type EfaSettings, isStandIn } from './settings.js';
import { hasEfaDevice } from './sysfs.js';

const ABORTING = ['FI_EFA_MTU_SIZE', 'FI_EFA_TX_IOV_LIMIT', 'FI_EFA_RX_IOV_LIMIT'];
const USE_DEVICE_RDMA = 'FI_EFA_USE_DEVICE_RDMA';
const isOff = (value: string | undefined): boolean => /^(0|false|no|off)$/i.test(value ?? 'no');

export const version = (major: number, minor: number): number => (major << 16) | minor;
export const showVersion = (packed: number): string => `${packed >>> 16}.${packed & 0xffff}`;

/** libfabric reads these once, for the whole process. */
function prepareEnvironment(settings: EfaSettings): void {
  const native = fabricAddon();
  // Even a stand-in's fi_getinfo starts the efa provider.
  const fatal = ABORTING.filter((name) => native.getVariable(name) !== undefined);
  if (!isOff(native.getVariable('FI_EFA_USE_HUGE_PAGE'))) fatal.push('FI_EFA_USE_HUGE_PAGE');
  if (fatal.length > 0) {
    const message = `libfabric would abort this process, because of ${fatal.join(' and ')}. Unset that.`;
    throw new HawserError('HAWSER_UNSUPPORTED', message);
  }
  // On an old kernel, child_process would abort the process without it.
  native.setVariable('FI_EFA_FORK_SAFE', '1');
  // Debian's build loads libinfinipath, which would take over the fatal signals.
  native.setVariable('IPATH_NO_BACKTRACE', '1');
  // Only with this does rxm close the connection of a peer that we give up.
  if (isStandIn(settings)) native.setVariable('FI_AV_REMOVE_CLEANUP', '1');
  // The one threshold that libfabric applies, since it alone knows whether a write is emulated.
  if (settings.minReadWriteSize !== undefined)
    native.setVariable('FI_EFA_INTER_MIN_READ_WRITE_SIZE', String(settings.minReadWriteSize));
}

/** Gives libfabric's version, or throws why it cannot serve. It makes no call to `fi_getinfo`. */
export function loadLibrary(settings: EfaSettings): number {
  if (!isStandIn(settings) && !hasEfaDevice()) {
    const message =
      'This host has no EFA device. On EC2, attach one to the instance; in a container, pass /dev/infiniband in.';
    throw new HawserError('HAWSER_NO_DEVICE', message + (hasHeaders() ? '' : ` ${NO_HEADERS}`));
  }
  if (!hasHeaders()) throw new HawserError('HAWSER_UNSUPPORTED', NO_HEADERS);
  if (!isStandIn(settings)) checkLockedMemory(settings.minLockedMemory);
  prepareEnvironment(settings);
  try {
    return fabricAddon().fabricVersion!();
  } catch (cause) {
    const message = `libfabric did not load (${(cause as Error).message}). Install 1.17 or later, with AWS's EFA installer or as the package libfabric1.`;
    throw new HawserError('HAWSER_UNSUPPORTED', message, { cause });
  }
}

const NO_HEADERS = `The addon was built without libfabric's headers. Install libfabric-dev, or run AWS's EFA installer, and build it again with \`${BUILD_COMMAND}\`.`;

function hasHeaders(): boolean {
  try {
    return fabricAddon().fabricVersion !== undefined;
  } catch (error) {
    // Without the addon, a host with no EFA has still nothing to be warned of.
    throw hasEfaDevice() ? error : new HawserError('HAWSER_NO_DEVICE', (error as Error).message);
  }
}

/**
 * From 1.18 on libfabric uses the device's RDMA wherever there is any, so asking for it changes only
 * one thing: a device without it aborts the process.
 */
export function withoutForcedRdma<T>(library: number, work: () => T): T {
  const native = fabricAddon();
  const value = native.getVariable(USE_DEVICE_RDMA);
  if (library < version(1, 18) || isOff(value)) return work();
  native.setVariable(USE_DEVICE_RDMA, undefined);
  try {
    return work();
  } finally {
    native.setVariable(USE_DEVICE_RDMA, value);
  }
}
