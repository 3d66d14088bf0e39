import type { Device, Iface, Provider } from '@hawser/core/provider';
import { FabricIface } from './iface.js';
import { showVersion } from './library.js';
import type { Session } from './session.js';

/** The transport that a session and its profile describe. */
export class FabricProvider implements Provider {
  constructor(private readonly session: Session) {}

  /** It opens the NICs, since one that is listed may still not open. The iface's `close` closes them. */
  devices(): Device[] {
    const { fabric } = this.session.station;
    return fabric.rails.map((rail) => {
      const [sort, ...more] = fabric.profile.describe(rail, fabric.traits, fabric.library);
      const facts = [
        sort,
        rail.offer.pciAddress,
        showVersion(fabric.library),
        fabric.deviceMemory ? 'with device memory' : 'host memory only',
        ...more,
      ];
      return { name: rail.name, description: facts.filter(Boolean).join(', ') };
    });
  }

  open(): Iface {
    this.session.load();
    return new FabricIface(this.session);
  }
}
