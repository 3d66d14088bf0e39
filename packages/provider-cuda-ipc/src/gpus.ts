import { HawserError } from '@hawser/core/provider';
import type { Handle } from '@hawser/native';
import { driver } from './driver.js';
import { KERNEL_NAME, pageKernel } from './page-kernel.js';

/** One GPU. Making its context takes some tenths of a second, so it is kept while the thread lives. */
export class Gpu {
  private context: Handle<'device'> | undefined;
  private loaded: Handle<'kernel'> | undefined;

  constructor(
    readonly ordinal: number,
    /** The only name of it that means the same in another process. */
    readonly uuid: string,
    readonly name: string,
  ) {}

  get open(): boolean {
    return this.context !== undefined;
  }

  get handle(): Handle<'device'> {
    return (this.context ??= driver(`open GPU ${this.ordinal}`, (native) =>
      native.cudaOpenDevice(this.ordinal),
    ));
  }

  get kernel(): Handle<'kernel'> {
    return (this.loaded ??= driver(
      'load the kernel that copies pages',
      (native) => native.cudaLoadKernel(this.handle, pageKernel(), KERNEL_NAME),
      'HAWSER_UNSUPPORTED',
    ));
  }
}

let listed: readonly Gpu[] | undefined;

/** Loads the driver, and claims nothing. */
export function gpus(): readonly Gpu[] {
  return (listed ??= driver('use CUDA', (native) => native.cudaListDevices()).map(
    ({ uuid, name }, ordinal) => new Gpu(ordinal, uuid.toString('hex'), name),
  ));
}

export function gpu(ordinal: number): Gpu {
  const found = gpus()[ordinal];
  if (found !== undefined) return found;
  const message = `There is no cuda:${ordinal}; ${gpus().length} visible. Check CUDA_VISIBLE_DEVICES.`;
  throw new HawserError('HAWSER_NO_DEVICE', message);
}

/** For work that any GPU can do: one that is open already spares making another context. */
export function anyGpu(): Gpu {
  return gpus().find(({ open }) => open) ?? gpu(0);
}
