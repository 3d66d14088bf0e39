import { HawserError } from '@hawser/core/provider';
import {
  checkLockedMemory,
  isOn,
  loadLibrary,
  NO_HEADERS,
  rdmaDevices,
  version,
} from '@hawser/fabric';
import { cudaAddon, fabricAddon, neuronAddon } from '@hawser/native';
import { type EfaSettings, isStandIn } from './settings.js';

const USE_DEVICE_RDMA = 'FI_EFA_USE_DEVICE_RDMA';

let started = false;

function noDevice(): HawserError {
  let message =
    'This host has no EFA device. On EC2, attach one to the instance; in a container, pass /dev/infiniband in.';
  try {
    if (fabricAddon().fabricVersion === undefined) message += ` ${NO_HEADERS}`;
  } catch (error) {
    // Without the addon, a host with no EFA has still nothing to be warned of.
    message = (error as Error).message;
  }
  return new HawserError('HAWSER_NO_DEVICE', message);
}

/** Gives libfabric's version, or throws why it cannot serve. */
export function loadForEfa(settings: EfaSettings): number {
  const standIn = isStandIn(settings);
  if (!standIn && !rdmaDevices().some(({ driver }) => driver === 'efa')) throw noDevice();
  if (!standIn) checkLockedMemory('efa', settings.minLockedMemory);
  return loadLibrary({
    // On an old kernel, child_process would abort the process without it.
    FI_EFA_FORK_SAFE: '1',
    // Only with this does rxm close the connection of a peer that we give up.
    FI_AV_REMOVE_CLEANUP: standIn ? '1' : undefined,
    // The one threshold that libfabric applies, since it alone knows whether a write is emulated.
    FI_EFA_INTER_MIN_READ_WRITE_SIZE: settings.minReadWriteSize?.toString(),
    // Given an address, libfabric would make a dma-buf by itself.
    FI_HMEM_CUDA_USE_DMABUF: settings.cudaDmaBuf ? undefined : '0',
  });
}

/** For a call to `fi_getinfo`, the first of which looks for each kind of device memory, once and for all. */
export function withDevicesReady<T>(work: () => T): T {
  if (started) return work();
  started = true;
  try {
    // libfabric asks for libnrt by its bare name, which finds one that is loaded from any folder.
    neuronAddon().neuronLoad();
  } catch {
    // Then this host has no Neuron memory.
  }
  return cudaAddon().cudaInAnyContext(work);
}

/**
 * From 1.18 on libfabric uses the device's RDMA wherever there is any, so asking for it changes only
 * one thing: a device without it aborts the process.
 */
export function withoutForcedRdma<T>(library: number, work: () => T): T {
  if (library < version(1, 18) || !isOn(USE_DEVICE_RDMA)) return work();
  const native = fabricAddon();
  const value = native.getVariable(USE_DEVICE_RDMA);
  native.setVariable(USE_DEVICE_RDMA, undefined);
  try {
    return work();
  } finally {
    native.setVariable(USE_DEVICE_RDMA, value);
  }
}
