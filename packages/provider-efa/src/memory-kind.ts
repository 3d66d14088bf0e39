import {
  type CopyEngine,
  type DeviceAllocation,
  HawserError,
  type MemoryKind,
} from '@hawser/core/provider';
import { NativeDescriptor, Segment, synapseAddon } from '@hawser/native';
import { copyThroughNic } from './loopback.js';
import type { Session } from './session.js';
import { ruleOut } from './trial.js';

function dmaBufOf(address: bigint, byteLength: number): NativeDescriptor {
  try {
    return new NativeDescriptor(synapseAddon().synapseDmaBuf(address, byteLength));
  } catch (cause) {
    if (cause instanceof HawserError) throw cause;
    const { code, message } = cause as NodeJS.ErrnoException;
    throw code === 'SYNAPSE_NO_LIBRARY'
      ? new HawserError(
          'HAWSER_NO_DEVICE',
          `Could not load the Gaudi runtime (${message}). Install SynapseAI.`,
          { cause },
        )
      : new HawserError(
          'HAWSER_INVALID_ARGUMENT',
          `No Gaudi allocation of that size starts at that address (${message}). Wrap it from its start, and take a subregion.`,
          { cause },
        );
  }
}

/** `synapse`: Gaudi memory that the application has allocated. Only a NIC reaches it from here. */
export class SynapseMemory implements MemoryKind {
  readonly name = 'synapse';
  readonly engine: CopyEngine;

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
    dmaBufOf(address, byteLength).close();
    this.checkReachable();
    return {
      kind: this.name,
      address,
      byteLength,
      device,
      dmaBuf: () => ({ descriptor: dmaBufOf(address, byteLength), offset: 0 }),
      free: () => undefined,
    };
  }

  close(): void {
    this.session.close();
  }

  /** With no other way to its bytes, there is nothing to fall back on. */
  private checkReachable(): void {
    if (this.session.settings.disableP2p) {
      throw new HawserError(
        'HAWSER_UNSUPPORTED',
        'Gaudi memory needs peer-to-peer. Unset FI_HMEM_DISABLE_P2P and efa.disableP2p.',
      );
    }
    const finding = ruleOut(this.session.station.fabric, this.name);
    if (finding?.peerToPeer === false) throw new HawserError('HAWSER_NO_DEVICE', finding.reason);
  }
}
