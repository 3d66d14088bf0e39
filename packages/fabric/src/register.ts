import { type Allocation, type DeviceAllocation, HawserError } from '@hawser/core/provider';
import { handleOf } from '@hawser/native';
import { calling } from './errors.js';
import type { Fabric, Rail } from './fabric.js';

/** libfabric's `fi_hmem_iface`, by memory kind. */
const HMEM_IFACES: Readonly<Record<string, number>> = { host: 0, cuda: 1, neuron: 4, synapse: 5 };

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
    throw new HawserError(
      'HAWSER_UNSUPPORTED',
      `${fabric.profile.title} cannot register ${kind} memory.`,
    );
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
  const dmaBuf = fabric.profile.memory.dmaBuf(kind, fabric.library);
  if (onDevice?.dmaBuf === undefined || dmaBuf === 'never') return attempt();
  try {
    return attempt(onDevice.dmaBuf());
  } catch (error) {
    if (dmaBuf === 'first') return attempt();
    throw error;
  }
}

export function deregister(fabric: Fabric, { id, rail }: Registration): void {
  if (fabric.closed) return;
  calling(`deregister memory from ${rail.name}`, 'HAWSER_UNREACHABLE', (native) =>
    native.fabricDeregister(fabric.handle, rail.index, id),
  );
}
