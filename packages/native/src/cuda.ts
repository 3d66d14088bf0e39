import { type Addon, addon, type Handle, type PlanArguments } from './addon.js';

type Memory = Handle<'memory'>;
type Device = Handle<'device'>;
type Queue = Handle<'queue'>;

export interface CudaAddon extends Addon {
  cudaListDevices(): { uuid: Buffer; name: string }[];
  cudaOpenDevice(ordinal: number): Device;
  cudaAllocate(device: Device, byteLength: number): Memory;
  cudaAllocatePinned(device: Device, byteLength: number): Memory;
  cudaLocate(address: bigint): number;
  /** Gives the whole allocation that the address lies in. */
  cudaWrap(device: Device, address: bigint): Memory;
  cudaSizeOf(memory: Memory): number;
  cudaExport(memory: Memory): Buffer;
  cudaImport(device: Device, ipcHandle: Uint8Array): Memory;
  cudaLoadKernel(device: Device, ptx: string, name: string): Handle<'kernel'>;
  cudaCreateQueue(device: Device): Queue;
  /** Without a kernel, one piece by the copy engine. */
  cudaEnqueue(
    queue: Queue,
    target: Memory,
    source: Memory,
    ...rest: [...PlanArguments, kernel?: Handle<'kernel'>, tiles?: number, threads?: number]
  ): void;
  /** How many more have finished. If it throws, all that were in flight have failed. */
  cudaPoll(queue: Queue): number;
  cudaWaitForQueue(device: Device, queue: Queue): Promise<void>;
  cudaWaitForStream(device: Device, stream: bigint): Promise<void> | undefined;
}

export const cudaAddon = addon as () => CudaAddon;
