import {
  type Allocation,
  defineProvider,
  type DeviceAllocation,
  type HostAllocation,
  type MemoryKind,
  type Plan,
  tokens,
} from 'hawser/provider';

/** Stands for a device's driver: only this file can reach the bytes of an allocation. */
const contents = new WeakMap<Allocation, Buffer>();

function allocate(byteLength: number, device: number): DeviceAllocation {
  const made = {
    kind: 'vault',
    device,
    address: 0n,
    byteLength,
    free: () => contents.delete(made),
  };
  contents.set(made, Buffer.alloc(byteLength));
  return made;
}

function allocateStaging(byteLength: number): HostAllocation {
  const bytes = Buffer.alloc(byteLength);
  const made: HostAllocation = {
    kind: 'host',
    address: 0n,
    byteLength,
    openView: (offset, length) => bytes.subarray(offset, offset + length),
    closeView: () => undefined,
    free: () => contents.delete(made),
  };
  contents.set(made, bytes);
  return made;
}

function copy(target: Allocation, source: Allocation, plan: Plan): Promise<void> {
  const { count, pieceBytes, targetOffset, targetPages, sourceOffset, sourcePages } = plan;
  for (let i = 0; i < count; i++) {
    const to = targetOffset + (targetPages?.[i] ?? i) * pieceBytes;
    const from = sourceOffset + (sourcePages?.[i] ?? i) * pieceBytes;
    contents.get(source)!.copy(contents.get(target)!, to, from, from + pieceBytes);
  }
  return Promise.resolve();
}

const vault: MemoryKind = { name: 'vault', allocate, engine: { allocateStaging, copy } };

export default defineProvider({
  name: 'vault',
  contract: 1,
  register(container) {
    container.register(tokens.memoryKind, { useValue: vault });
  },
});
