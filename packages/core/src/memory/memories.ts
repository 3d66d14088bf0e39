import { HawserError, invalid, toHawserError } from '../errors.js';
import type { Cancellation } from '../progress/cancellation.js';
import type {
  Allocation,
  DeviceAllocation,
  HostAllocation,
  MemoryKind,
} from '../provider/memory-kind.js';
import { type PriorWork, show } from '../arguments.js';
import type { ListPlace, NearPlace } from './places.js';
import { type Block, type DeviceAccess, DeviceBlock, HostBlock } from './block.js';
import { heapMemory } from './plain-memory.js';
import { DeviceStaging } from './staging.js';

/** `host`, or a kind with its device, such as `cuda:0`. */
export function memoryName(allocation: Allocation): string {
  const { kind } = allocation;
  return kind === 'host' ? kind : `${kind}:${(allocation as DeviceAllocation).device}`;
}

/** A context's memory kinds. */
export class Memories {
  private readonly kinds = new Map([[heapMemory.name, heapMemory]]);
  private readonly devices = new Map<string, DeviceAccess>();
  private readonly met = new Set(['host']);

  constructor(
    kinds: readonly MemoryKind[],
    private readonly onFirstUse: (kind: MemoryKind, first: DeviceAllocation) => void,
  ) {
    for (const kind of kinds) this.kinds.set(kind.name, kind);
  }

  get names(): string[] {
    return [...this.kinds.keys()];
  }

  /** Whether this kind has been used. Until then, a transport's capabilities for it may change. */
  hasMet(kind: string): boolean {
    return this.met.has(kind);
  }

  /** Whether devices of this kind try to reach allocated host memory in place. */
  pins(kind: string): boolean {
    return this.kinds.get(kind)?.engine?.pin !== undefined;
  }

  allocate(memory: unknown, byteLength: number): Block {
    const { kind, device = 0 } = this.parse(memory);
    try {
      return this.adopt(kind.allocate(byteLength, device));
    } catch (error) {
      throw toHawserError(error, 'HAWSER_NO_RESOURCE', `allocate ${byteLength} bytes`);
    }
  }

  wrap(memory: unknown, address: bigint, byteLength: number): Block {
    const { kind, device } = this.parse(memory);
    if (kind.wrap === undefined) {
      const message = `${kind.name} memory cannot be wrapped here. For a buffer, use register.`;
      throw new HawserError('HAWSER_UNSUPPORTED', message);
    }
    try {
      return this.adopt(kind.wrap(address, byteLength, device));
    } catch (error) {
      throw toHawserError(error, 'HAWSER_INVALID_ARGUMENT', 'wrap that address');
    }
  }

  adopt(allocation: Allocation): Block {
    if (allocation.kind === 'host') return new HostBlock(allocation as HostAllocation);
    const onDevice = allocation as DeviceAllocation;
    if (!this.hasMet(allocation.kind)) this.meet(onDevice);
    return new DeviceBlock(onDevice, this.access(allocation.kind, onDevice)!);
  }

  /** How a device kind is copied, if this context has it. */
  access(name: string, near?: DeviceAllocation): DeviceAccess | undefined {
    const engine = this.kinds.get(name)?.engine;
    if (engine !== undefined && !this.devices.has(name)) {
      const staging = new DeviceStaging(engine, near);
      this.devices.set(name, { engine, staging });
    }
    return this.devices.get(name);
  }

  /** Waits for a caller's stream and event, which belong to the first side that is device memory. */
  async waitForWork(
    { stream, event }: PriorWork,
    local: NearPlace | ListPlace,
    otherKind: string,
    cancellation: Cancellation,
  ): Promise<void> {
    const places = local.sort === 'list' ? local.spans.map(({ place }) => place) : [local];
    const near = places.find((place) => place.sort === 'device')?.allocation;
    const engine = this.kinds.get(near?.kind ?? otherKind)?.engine;
    const refuse = (name: string): never => {
      throw invalid(
        `${name} was given, but no memory of this transfer is on a device with ${name}s.`,
      );
    };
    if (stream !== undefined) {
      await cancellation.race(engine?.waitForStream?.(stream, near) ?? refuse('stream'));
    }
    if (event !== undefined) {
      await cancellation.race(engine?.waitForEvent?.(event, near) ?? refuse('event'));
    }
  }

  close(): void {
    for (const { staging } of this.devices.values()) staging.close();
    for (const kind of this.kinds.values()) kind.close?.();
  }

  private meet(first: DeviceAllocation): void {
    try {
      this.onFirstUse(this.kinds.get(first.kind)!, first);
    } catch (error) {
      first.free();
      throw error;
    }
    this.met.add(first.kind);
  }

  private parse(memory: unknown): { kind: MemoryKind; device: number | undefined } {
    const match = typeof memory === 'string' ? /^([^:]+)(?::(\d{1,4}))?$/.exec(memory) : null;
    const kind = this.kinds.get(match?.[1] ?? '');
    const device = match?.[2] === undefined ? undefined : Number(match[2]);
    if (kind === undefined || (kind.engine === undefined && device !== undefined)) {
      throw invalid(
        `${show(memory)} is not a kind of memory. This context has ${this.names.join(', ')}; ` +
          'a device kind may end in a number, as in kind:1.',
      );
    }
    return { kind, device };
  }
}
