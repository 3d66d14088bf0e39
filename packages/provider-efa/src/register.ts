import { type Allocation, type DeviceAllocation, HawserError } from '@hawser/core/provider';
import { handleOf } from '@hawser/native';
import { calling, isCausedBy } from './errors.js';
import type { Fabric, Rail } from './fabric.js';
import { version } from './library.js';

/** libfabric's `fi_hmem_iface`, by memory kind. */
const HMEM_IFACES: Readonly<Record<string, number>> = { host: 0, cuda: 1, neuron: 4, synapse: 5 };
export const KINDS = Object.keys(HMEM_IFACES);

/** For our own transfers, or for a peer's. */
export type Use = 'local' | 'read' | 'read-write';

/** An allocation as one NIC knows it. */
export interface Registration {
  readonly id: number;
  readonly rail: Rail;
  /** What a peer calls the first byte: a pointer, or 0. */
  readonly base: bigint;
  readonly key: bigint;
}

/** Whether plain registration is worth trying after this failure of a dma-buf. */
function fallsBack(kind: string, error: unknown): boolean {
  const unsupported =
    (error as HawserError).code === 'HAWSER_UNSUPPORTED' || isCausedBy(error, 'EOPNOTSUPP');
  return kind === 'cuda' || (kind === 'neuron' && unsupported);
}

/** Throws HAWSER_NO_RESOURCE if it is out of locked memory. */
export function register(
  fabric: Fabric,
  rail: Rail,
  allocation: Allocation,
  use: Use,
): Registration {
  const { kind, address, byteLength } = allocation;
  const iface = HMEM_IFACES[kind];
  if (iface === undefined)
    throw new HawserError('HAWSER_UNSUPPORTED', `EFA cannot register ${kind} memory.`);
  const onDevice = kind === 'host' ? undefined : (allocation as DeviceAllocation);
  // Neuron's number is relative to this process's cores, and libfabric has no use for it.
  const device = kind === 'neuron' ? -1 : (onDevice?.device ?? 0);
  const attempt = (dmaBuf?: ReturnType<NonNullable<DeviceAllocation['dmaBuf']>>): Registration => {
    const id = fabric.nextId();
    try {
      const remote = calling(
        `register ${byteLength} bytes of ${kind} memory with ${rail.name}`,
        'HAWSER_UNREACHABLE',
        (native) =>
          native.fabricRegister(
            fabric.handle,
            rail.index,
            id,
            address,
            byteLength,
            iface,
            device,
            use,
            dmaBuf && handleOf(dmaBuf.descriptor),
            dmaBuf?.offset,
          ),
      );
      return { id, rail, ...remote };
    } finally {
      dmaBuf?.descriptor.close();
    }
  };
  fabric.start(rail);
  // An older libfabric is given the address, and looks for a dma-buf by itself.
  if (onDevice?.dmaBuf === undefined || fabric.library < version(1, 20)) return attempt();
  try {
    return attempt(onDevice.dmaBuf());
  } catch (error) {
    if (fallsBack(kind, error)) return attempt();
    throw error;
  }
}

export function deregister(fabric: Fabric, { id, rail }: Registration): void {
  if (fabric.closed) return;
  calling(`deregister memory from ${rail.name}`, 'HAWSER_UNREACHABLE', (native) =>
    native.fabricDeregister(fabric.handle, rail.index, id),
  );
}
