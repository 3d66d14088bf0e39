import type { DeviceAllocation, MemoryKind } from '@hawser/core/provider';
import {
  DIRECT,
  type Fabric,
  type Finding,
  type KindJudge,
  type MemoryRules,
  showVersion,
  switchedOff,
  tryKind,
  unusable,
  version,
  warnOnce,
  withOpenNics,
} from '@hawser/fabric';
import { fabricAddon } from '@hawser/native';
import { checkP2p } from './p2p.js';
import { type EfaSettings, settings as declared } from './settings.js';
import { thresholdsFor } from './thresholds.js';

const FIRST_WITH_DMA_BUFS = version(1, 20);
const DISABLED: Finding = {
  usable: true,
  peerToPeer: false,
  reason: "efa.p2p is 'disabled'.",
  chosen: true,
};

function whyUnknown(kind: string, library: number): string {
  const remedy =
    kind === 'neuron' && library < version(2, 5)
      ? 'Before 2.5 it does so only if Neuron memory is allocated before the first peer connects.'
      : "AWS's EFA installer has a build that does.";
  return `${showVersion(library)} has not initialised ${kind} memory. ${remedy}`;
}

/** Why it is unusable, if that is known without trying. */
export function ruleOut(
  { traits, library, deviceMemory }: Fabric,
  kind: string,
): string | undefined {
  if (kind !== 'cuda' && !traits.rdmaRead)
    return `These NICs have no RDMA read, which ${kind} memory needs.`;
  if (!deviceMemory) return whyUnknown(kind, library);
  // Given an address, libfabric takes it for the start of all the device's memory.
  if (kind === 'synapse' && library < FIRST_WITH_DMA_BUFS)
    return `${showVersion(library)} takes no dma-buf, which Gaudi memory needs. Install 1.20 or later.`;
  return undefined;
}

function warnOfIgnored(settings: EfaSettings, kind: string, peerToPeer: boolean): void {
  for (const ignored of thresholdsFor(kind, peerToPeer, 0, settings).ignored) {
    const [variable] = declared[ignored].otherVariables;
    warnOnce(
      'HAWSER_CONFIG',
      `${variable} (the setting efa.${ignored}) has no effect on ${kind} memory, which lacks that protocol.`,
    );
  }
}

export function kindJudge(settings: EfaSettings): KindJudge {
  const { disableP2p, p2p } = settings;
  function judge(fabric: Fabric, kind: MemoryKind, first: DeviceAllocation): Finding {
    const obstacle = ruleOut(fabric, kind.name);
    if (obstacle !== undefined) return unusable(obstacle);
    if (p2p === 'disabled') return DISABLED;
    // Nothing can be allocated on a Gaudi from here.
    return kind.name === 'synapse' ? DIRECT : tryKind(fabric, kind, first);
  }
  return (kind, first, open) => {
    const finding = disableP2p
      ? switchedOff('efa')
      : withOpenNics(open, (fabric) => judge(fabric, kind, first));
    checkP2p(settings, kind.name, finding, fabricAddon().fabricVersion!());
    warnOfIgnored(settings, kind.name, finding.peerToPeer);
    return finding;
  };
}

export function memoryRules(settings: EfaSettings): MemoryRules {
  const { disableP2p, p2p, cudaDmaBuf } = settings;
  return {
    kinds: ['host', 'cuda', 'neuron', 'synapse'],
    stagesAll: disableP2p || p2p === 'disabled',
    uncopyable: ['synapse'],
    dmaBuf(kind, library) {
      if (kind === 'synapse') return 'only';
      return kind === 'cuda' && cudaDmaBuf && library >= FIRST_WITH_DMA_BUFS ? 'first' : 'never';
    },
    whyUnknown,
    thresholds(kind, peerToPeer, eagerBytes) {
      const { thresholds } = thresholdsFor(kind, peerToPeer, eagerBytes, settings);
      const { maxMediumSize: maxMedium, minReadSize: minRead, runtSize: runt } = thresholds;
      return { maxMedium, minRead, runt };
    },
  };
}
