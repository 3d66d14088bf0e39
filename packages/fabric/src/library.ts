import { HawserError } from '@hawser/core/provider';
import { BUILD_COMMAND, fabricAddon, type FabricOffer } from '@hawser/native';
import { calling } from './errors.js';

/** At each of these libfabric's efa provider aborts the process, whichever provider is wanted. */
const ABORTING = ['FI_EFA_MTU_SIZE', 'FI_EFA_TX_IOV_LIMIT', 'FI_EFA_RX_IOV_LIMIT'];

/** The reason and the remedy, where the addon has no code for libfabric. */
export const NO_HEADERS = `The addon was built without libfabric's headers. Install libfabric-dev, or run AWS's EFA installer, and build it again with \`${BUILD_COMMAND}\`.`;

/** Packed as libfabric packs it, so that versions compare as numbers. */
export const version = (major: number, minor: number): number => (major << 16) | minor;
/** Such as `libfabric 2.6`. */
export const showVersion = (packed: number): string =>
  `libfabric ${packed >>> 16}.${packed & 0xffff}`;

/** Whether libfabric takes this variable as true. */
export const isOn = (name: string): boolean =>
  !/^(0|false|no|off)$/i.test(fabricAddon().getVariable(name) ?? 'no');

/**
 * Gives libfabric's version, or throws why it cannot serve. It makes no call to `fi_getinfo`, the first
 * of which reads the `variables` for the whole process.
 */
export function loadLibrary(variables: Readonly<Record<string, string | undefined>>): number {
  const native = fabricAddon();
  if (native.fabricVersion === undefined) throw new HawserError('HAWSER_UNSUPPORTED', NO_HEADERS);
  const fatal = ABORTING.filter((name) => native.getVariable(name) !== undefined);
  if (variables.FI_EFA_FORK_SAFE !== undefined && isOn('FI_EFA_USE_HUGE_PAGE'))
    fatal.push('FI_EFA_USE_HUGE_PAGE');
  if (fatal.length > 0) {
    const message = `libfabric would abort this process, because of ${fatal.join(' and ')}. Unset that.`;
    throw new HawserError('HAWSER_UNSUPPORTED', message);
  }
  // Debian's build loads libinfinipath, which would take over the fatal signals.
  native.setVariable('IPATH_NO_BACKTRACE', '1');
  for (const [name, value] of Object.entries(variables))
    if (value !== undefined) native.setVariable(name, value);
  try {
    return native.fabricVersion();
  } catch (cause) {
    const message = `libfabric did not load (${(cause as Error).message}). Install 1.17 or later, as the package libfabric1 or with AWS's EFA installer.`;
    throw new HawserError('HAWSER_UNSUPPORTED', message, { cause });
  }
}

/** Every way in which one of libfabric's providers can serve, the best first. It calls `fi_getinfo`. */
export function offersOf(provider: string): FabricOffer[] {
  return calling('ask libfabric for devices', 'HAWSER_NO_DEVICE', (native) =>
    native.fabricOffers(provider),
  );
}

/** Throws unless each of the `wanted` devices is among those that are `there`. */
export function checkDevices(
  transport: string,
  wanted: readonly string[],
  there: readonly string[],
  library: number,
): void {
  const unknown = wanted.find((device) => !there.includes(device));
  if (unknown === undefined) return;
  const message = `${transport}.devices names '${unknown}', but ${showVersion(library)} has only ${there.join(', ')}.`;
  throw new HawserError('HAWSER_NO_DEVICE', message);
}
