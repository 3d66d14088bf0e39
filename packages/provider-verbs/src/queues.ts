import type { VerbsLimits } from '@hawser/native';

/** All that a rail ever has posted. */
const MOST_SENDS = 2048;
const SENDS_PER_CONNECTION = 128;
/** Each takes 16 KiB of locked memory. */
const RECEIVES = 512;

/**
 * The variables that size rxm's queues to fit all these devices. rxm asks for a completion queue of
 * `receives + sends per connection × universe`, whatever the device has. With shared receives and a bound
 * on all sends together, that holds the completions of any number of connections.
 */
export function queueVariables(devices: readonly VerbsLimits[]): Record<string, string> {
  const least = (limit: (device: VerbsLimits) => number): number => Math.min(...devices.map(limit));
  const completions = least((device) => device.completions);
  const quarter = Math.floor(completions / 4);
  const receives = Math.min(
    RECEIVES,
    quarter,
    least((device) => device.sharedReceives),
  );
  const each = Math.min(
    SENDS_PER_CONNECTION,
    quarter,
    least((device) => device.sends),
  );
  const universe = Math.floor(Math.min(MOST_SENDS, completions - receives) / each);
  return {
    FI_OFI_RXM_MSG_RX_SIZE: String(receives),
    FI_OFI_RXM_MSG_TX_SIZE: String(each),
    FI_OFI_RXM_TX_SIZE: String(each * universe),
    FI_UNIVERSE_SIZE: String(universe),
  };
}
