import {
  type CopyEngine,
  type DeviceAllocation,
  HawserError,
  type MemoryKind,
} from '@hawser/core/provider';
import { copyThroughNic, type Session } from '@hawser/fabric';
import { NativeDescriptor, Segment, synapseAddon } from '@hawser/native';
import { ruleOut } from './memory-rules.js';

/** All the HBM that Synapse allocates from on one device. */
interface Pool {
  readonly descriptor: NativeDescriptor;
  readonly address: bigint;
  readonly byteLength: number;
}

function exportPool(device: number): Pool {
  try {
    const pool = synapseAddon().synapseExportPool(device);
    return { ...pool, descriptor: new NativeDescriptor(pool.descriptor) };
  } catch (cause) {
    if (cause instanceof HawserError) throw cause;
    const { code, message } = cause as NodeJS.ErrnoException;
    const text =
      code === 'SYNAPSE_NO_LIBRARY'
        ? `Could not load the Gaudi runtime (${message}). Install SynapseAI.`
        : `Could not export the memory of synapse:${device} (${message}). Give the id that synDeviceAcquire gave, of a Gaudi 2 or later.`;
    throw new HawserError('HAWSER_NO_DEVICE', text, { cause });
  }
}

/** `synapse`: Gaudi memory that the application has allocated. Only a NIC reaches it from here. */
export class SynapseMemory implements MemoryKind {
  readonly name = 'synapse';
  readonly engine: CopyEngine;
  private readonly pools = new Map<number, Pool>();

  constructor(private readonly session: Session) {
    this.engine = {
      allocateStaging: (byteLength) => Segment.create(byteLength),
      copy: async (target, source, plan) => copyThroughNic(session.station, target, source, plan),
    };
  }

  allocate(): never {
    throw new HawserError(
      'HAWSER_UNSUPPORTED',
      'Gaudi memory cannot be allocated here. Allocate it with SynapseAI, and wrap it.',
    );
  }

  wrap(address: bigint, byteLength: number, device = 0): DeviceAllocation {
    const pool = this.pools.get(device) ?? exportPool(device);
    this.pools.set(device, pool);
    const offset = Number(address - pool.address);
    if (offset < 0 || offset + byteLength > pool.byteLength) {
      const message = `That range is not in the memory of synapse:${device}. Give an address from synDeviceMalloc.`;
      throw new HawserError('HAWSER_INVALID_ARGUMENT', message);
    }
    this.checkReachable();
    return {
      kind: this.name,
      address,
      byteLength,
      device,
      dmaBuf: () => ({ descriptor: pool.descriptor.share(), offset }),
      free: () => undefined,
    };
  }

  close(): void {
    this.session.close();
    for (const { descriptor } of this.pools.values()) descriptor.close();
    this.pools.clear();
  }

  /** With no other way to its bytes, there is nothing to fall back on. */
  private checkReachable(): void {
    if (this.session.profile.settings.disableP2p) {
      throw new HawserError(
        'HAWSER_UNSUPPORTED',
        'Gaudi memory needs peer-to-peer. Unset FI_HMEM_DISABLE_P2P and efa.disableP2p.',
      );
    }
    const obstacle = ruleOut(this.session.station.fabric, this.name);
    if (obstacle !== undefined) throw new HawserError('HAWSER_NO_DEVICE', obstacle);
  }
}
