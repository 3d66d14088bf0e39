import type { ConfiguredProvider } from './config/configuration.js';
import { HawserError, toHawserError } from './errors.js';
import type { Downgrades } from './observe/downgrades.js';
import type { Provider } from './provider/define.js';
import type { Iface } from './provider/iface.js';
import type { Network } from './provider/platform.js';

/** The name under which the control link carries packets. */
export const CONTROL = 'control';

/** The smallest packet that a transport may offer. */
export const MIN_PACKET_BYTES = 256;
const MAX_PACKET_BYTES = 4 << 20;

/** A provider's transport in one context, or the reason why it has none. */
export type Transport =
  | { readonly name: string; readonly iface: Iface; readonly reason?: undefined }
  | { readonly name: string; readonly iface?: undefined; readonly reason: string };

function flawIn(
  name: string,
  { capabilities: { packets, transfers }, cost, domain }: Iface,
): string | undefined {
  if (name === CONTROL) return 'has a name that is reserved';
  if (!(cost.latency >= 0 && cost.bandwidth > 0)) return 'has no usable cost';
  if ((transfers === undefined) !== (domain === undefined))
    return 'must have both transfers and a domain, or neither';
  if (
    packets === undefined ||
    (packets.maxBytes >= MIN_PACKET_BYTES && packets.maxBytes <= MAX_PACKET_BYTES)
  )
    return undefined;
  return `must take packets of ${MIN_PACKET_BYTES} to ${MAX_PACKET_BYTES} bytes`;
}

export async function openIface(name: string, provider: Provider): Promise<Iface> {
  const iface = await provider.open();
  const flaw = flawIn(name, iface);
  if (flaw === undefined) return iface;
  iface.close?.();
  throw new HawserError('HAWSER_CONFIG', `The iface of the provider ${name} ${flaw}.`);
}

/** Why the configuration rules a transport out, if it does. */
export function exclusionOf(
  { excluded, named }: ConfiguredProvider,
  provider: Provider | undefined,
  network: Network | undefined,
): string | undefined {
  const exposes = provider?.bypassesTls === true && network?.tls === true && !named;
  const reason =
    "it does not encrypt, and TLS is on. Name it in 'transports' to use it all the same";
  return excluded ?? (exposes ? reason : undefined);
}

export async function openTransport(
  configured: ConfiguredProvider,
  provider: Provider,
  network: Network | undefined,
  downgrades: Downgrades,
): Promise<Transport> {
  const {
    definition: { name },
    named,
  } = configured;
  const excluded = exclusionOf(configured, provider, network);
  if (excluded !== undefined) return { name, reason: excluded };
  try {
    return { name, iface: await openIface(name, provider) };
  } catch (cause) {
    const error = toHawserError(cause, 'HAWSER_UNSUPPORTED', `open ${name}`);
    if (error.code === 'HAWSER_CONFIG') throw error;
    // Most hosts lack most hardware, so report that only if the transport was asked for by name.
    if (named || error.code !== 'HAWSER_NO_DEVICE')
      downgrades.report(error.code, name, 'here', error.message);
    return { name, reason: error.message };
  }
}
