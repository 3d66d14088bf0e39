import type { Device, Iface, Provider } from '@hawser/core/provider';
import { chooseAddresses, localAddresses } from './hosts.js';
import { TcpIface } from './iface.js';
import type { Runtime } from './inlet.js';
import type { TcpNetwork } from './network.js';
import type { TcpSettings } from './settings.js';

export class TcpProvider implements Provider {
  constructor(
    private readonly settings: TcpSettings,
    private readonly network: TcpNetwork,
    private readonly runtime: Runtime,
  ) {}

  devices(): Device[] {
    const chosen = chooseAddresses(localAddresses(), this.settings.interfaces);
    return chosen.map(({ name, address }) => ({ name, description: address }));
  }

  open(): Iface {
    return new TcpIface(this.network, this.runtime, this.settings);
  }
}
