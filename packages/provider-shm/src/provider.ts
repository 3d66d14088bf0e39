import type { Device, Iface, Progress, Provider } from '@hawser/core/provider';
import { addon } from '@hawser/native';
import { ShmIface } from './iface.js';
import type { ShmSettings } from './settings.js';

export class ShmProvider implements Provider {
  constructor(
    private readonly settings: ShmSettings,
    private readonly progress: Progress,
  ) {}

  devices(): Device[] {
    addon();
    return [{ name: 'memory', description: 'anonymous shared memory on this host' }];
  }

  open(): Iface {
    addon();
    return new ShmIface(this.settings, this.progress);
  }
}
