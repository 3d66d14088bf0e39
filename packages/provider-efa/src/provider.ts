import type { Device, Iface, Provider } from '@hawser/core/provider';
import { EfaIface } from './iface.js';
import { showVersion } from './library.js';
import { deviceName, findOffers } from './offers.js';
import type { Session } from './session.js';
import { isStandIn } from './settings.js';

export class EfaProvider implements Provider {
  constructor(private readonly session: Session) {}

  devices(): Device[] {
    const { settings } = this.session;
    const library = this.session.load();
    return findOffers(settings, library).map((offer) => {
      const facts = [
        isStandIn(settings) ? `${settings.fabricProvider}, standing in for EFA` : offer.fabric,
        offer.pciAddress,
        `libfabric ${showVersion(library)}`,
        offer.deviceMemory ? 'with device memory' : 'host memory only',
      ];
      return { name: deviceName(offer), description: facts.filter(Boolean).join(', ') };
    });
  }

  open(): Iface {
    this.session.load();
    return new EfaIface(this.session);
  }
}
