import { release } from 'node:os';
import { HawserError } from '@hawser/core/provider';
import { rdmaDevices } from '@hawser/fabric';
import { verbsAddon, type VerbsLimits } from '@hawser/native';

/** An RDMA device with an active port. */
export interface Port extends VerbsLimits {
  /** In Gb/s. */
  readonly rate: number;
}

/** Nobody has set this host up for RDMA, so that is no news. */
export class NoPort extends HawserError {
  constructor(message: string, cause?: unknown) {
    super('HAWSER_NO_DEVICE', message, { cause });
  }
}

/** Before Linux 5.13, a fork would leave the parent with other pages than those that its NIC writes to. */
function forkCopiesPinnedPages(): boolean {
  const [major = 0, minor = 0] = release().split('.').map(Number);
  return major > 5 || (major === 5 && minor >= 13);
}

function askLimits(): VerbsLimits[] {
  try {
    const native = verbsAddon();
    if (!forkCopiesPinnedPages()) native.setVariable('RDMAV_FORK_SAFE', '1');
    return native.verbsLimits();
  } catch (cause) {
    if (cause instanceof HawserError) throw new NoPort(cause.message, cause);
    const message = `libibverbs did not load (${(cause as Error).message}). Install rdma-core, as the packages libibverbs1 and ibverbs-providers.`;
    throw new NoPort(message, cause);
  }
}

/** Throws the reason if there is none. It loads libibverbs only where the kernel has an active port. */
export function findPorts(): Port[] {
  // EFA is an RDMA device too, with no connections.
  const devices = rdmaDevices().filter(({ driver }) => driver !== 'efa');
  const list = (some: readonly { name: string }[]): string =>
    some.map(({ name }) => name).join(', ');
  if (devices.length === 0) throw new NoPort('This host has no InfiniBand or RoCE device.');
  const active = devices.filter(({ rates }) => rates.length > 0);
  if (active.length === 0) {
    throw new NoPort(
      `No port of ${list(devices)} is active. Check the cable and \`rdma link\`; InfiniBand also needs a subnet manager.`,
    );
  }
  const limits = askLimits();
  const ports = active.flatMap(({ name, rates }) =>
    limits.filter((each) => each.name === name).map((each) => ({ ...each, rate: rates[0]! })),
  );
  if (ports.length > 0) return ports;
  throw new NoPort(
    `libibverbs could not open ${list(active)}. Install ibverbs-providers; in a container, pass /dev/infiniband in.`,
  );
}
