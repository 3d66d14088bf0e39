import { HawserError } from '@hawser/core/provider';
import type { Handle } from '@hawser/native';
import { copyKernel } from './copy-kernel.js';
import { driver } from './driver.js';

/** One GPU. Making its context takes some tenths of a second, so it is kept while the thread lives. */
export class Gpu {
  private context: Handle<'device'> | undefined;
  private loaded: Handle<'kernel'> | undefined;
  private readonly peers = new Map<Gpu, boolean>();

  constructor(
    readonly ordinal: number,
    /** Unlike the ordinal, it means the same in every process. */
    readonly uuid: string,
    readonly name: string,
    readonly pciAddress: string | undefined,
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
      'load the copy kernel',
      (native) => native.cudaLoadKernel(this.handle, copyKernel()),
      'HAWSER_UNSUPPORTED',
    ));
  }

  /** Turns peer access on, if the two have it. Without it, the driver copies through the host. */
  reach(other: Gpu): boolean {
    if (!this.peers.has(other)) {
      const enabled = driver('enable peer access', (native) =>
        native.cudaEnablePeer(this.handle, other.handle),
      );
      this.peers.set(other, enabled);
    }
    return this.peers.get(other)!;
  }
}

let listed: readonly Gpu[] | undefined;

/** Lists the GPUs. It loads the driver, but makes no CUDA context. */
export function gpus(): readonly Gpu[] {
  return (listed ??= driver('use CUDA', (native) => native.cudaListDevices()).map(
    ({ uuid, name, bus }, ordinal) =>
      new Gpu(ordinal, uuid.toString('hex'), name, bus.toLowerCase() || undefined),
  ));
}

export function gpu(ordinal: number): Gpu {
  const found = gpus()[ordinal];
  if (found !== undefined) return found;
  const message = `There is no cuda:${ordinal}; ${gpus().length} visible. Check CUDA_VISIBLE_DEVICES.`;
  throw new HawserError('HAWSER_NO_DEVICE', message);
}

let lastAttached: Gpu | undefined;

/** Says that a peer's memory on this GPU is about to be used. */
export function expectUse(of: Gpu | undefined): void {
  lastAttached = of ?? lastAttached;
}

/**
 * For work that any GPU can do. It prefers one that has a context, or soon will, to avoid making
 * another.
 */
export function anyGpu(): Gpu {
  return gpus().find(({ open }) => open) ?? lastAttached ?? gpu(0);
}
