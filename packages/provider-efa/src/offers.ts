import { HawserError } from '@hawser/core/provider';
import type { FabricOffer } from '@hawser/native';
import { calling } from './errors.js';
import { showVersion, withoutForcedRdma } from './library.js';
import { type EfaSettings, isStandIn } from './settings.js';

/** EFA's domains are named `<device>-rdm`. */
export const deviceName = ({ domain }: FabricOffer): string => domain.replace(/-rdm$/, '');

/** One offer for each NIC that the settings allow, all of one fabric. It calls `fi_getinfo`. */
export function findOffers(settings: EfaSettings, library: number): FabricOffer[] {
  const { fabricProvider, fabric, devices } = settings;
  const all = calling('ask libfabric for devices', 'HAWSER_NO_DEVICE', (native) =>
    withoutForcedRdma(library, () => native.fabricOffers(fabricProvider)),
  );
  const name = `libfabric ${showVersion(library)}`;
  const standIn = isStandIn(settings);
  const wanted = fabric === 'auto' ? all[0]?.fabric : fabric;
  const fitting = all.filter((offer) => standIn || offer.fabric === wanted);
  const names = [...new Set(fitting.map(deviceName))];
  if (names.length === 0) {
    const what = all.length > 0 ? `the fabric ${fabric}` : `the provider ${fabricProvider}`;
    const message = `${name} has no device for ${what}. FI_LOG_LEVEL=warn makes it say why.`;
    throw new HawserError('HAWSER_NO_DEVICE', message);
  }
  const unknown = devices.find((device) => !names.includes(device));
  if (unknown !== undefined) {
    const message = `efa.devices names '${unknown}', but ${name} has only ${names.join(', ')}.`;
    throw new HawserError('HAWSER_NO_DEVICE', message);
  }
  const chosen = devices.length > 0 ? new Set(devices) : names.slice(0, standIn ? 1 : undefined);
  return [...chosen].map((device) => fitting.find((offer) => deviceName(offer) === device)!);
}
