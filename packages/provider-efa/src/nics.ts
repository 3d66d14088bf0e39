import { HawserError } from '@hawser/core/provider';
import { checkDevices, type Nic, offersOf, showVersion } from '@hawser/fabric';
import type { FabricOffer } from '@hawser/native';
import { withDevicesReady, withoutForcedRdma } from './library.js';
import { type EfaSettings, isStandIn } from './settings.js';

/** EFA's domains are named `<device>-rdm`. */
const deviceName = ({ domain }: FabricOffer): string => domain.replace(/-rdm$/, '');

/** The NICs that the settings allow, all of one fabric. It calls `fi_getinfo`. */
export function findNics(settings: EfaSettings, library: number): Nic[] {
  const { fabricProvider, fabric, devices } = settings;
  const standIn = isStandIn(settings);
  const ask = (): FabricOffer[] => withoutForcedRdma(library, () => offersOf(fabricProvider));
  const all = standIn ? ask() : withDevicesReady(ask);
  const wanted = fabric === 'auto' ? all[0]?.fabric : fabric;
  const fitting = all.filter((offer) => standIn || offer.fabric === wanted);
  const names = [...new Set(fitting.map(deviceName))];
  if (names.length === 0) {
    const what = all.length > 0 ? `the fabric ${fabric}` : `the provider ${fabricProvider}`;
    const message = `${showVersion(library)} has no device for ${what}. FI_LOG_LEVEL=warn makes it say why.`;
    throw new HawserError('HAWSER_NO_DEVICE', message);
  }
  checkDevices('efa', devices, names, library);
  const chosen = devices.length > 0 ? new Set(devices) : names.slice(0, standIn ? 1 : undefined);
  return [...chosen].map((name) => ({
    name,
    offer: fitting.find((offer) => deviceName(offer) === name)!,
  }));
}
