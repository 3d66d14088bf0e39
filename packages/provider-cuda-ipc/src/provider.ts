import type { Device, Iface, Provider } from '@hawser/core/provider';
import { cudaAddon } from '@hawser/native';
import { gpu, gpus } from './gpus.js';
import { CudaIface } from './iface.js';
import type { Session } from './session.js';

export class CudaIpcProvider implements Provider {
  constructor(private readonly session: Session) {}

  devices(): Device[] {
    gpu(0);
    return gpus().map(({ ordinal, name, uuid }) => ({
      name: `cuda:${ordinal}`,
      description: `${name}, ${uuid}`,
    }));
  }

  open(): Iface {
    cudaAddon();
    return new CudaIface(this.session);
  }
}
