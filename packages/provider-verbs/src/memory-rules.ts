import {
  type KindJudge,
  type MemoryRules,
  showVersion,
  switchedOff,
  tryKind,
  withOpenNics,
} from '@hawser/fabric';
import type { VerbsSettings } from './settings.js';

export const memoryRules = ({ disableP2p }: VerbsSettings): MemoryRules => ({
  kinds: ['host', 'cuda'],
  stagesAll: disableP2p,
  uncopyable: [],
  // rxm would read the description of a dma-buf as a range of addresses. The layer below makes its own.
  dmaBuf: () => 'never',
  whyUnknown: (kind, library) =>
    `${showVersion(library)} does not offer ${kind} memory on these NICs. That needs a build with CUDA, and the module nvidia-peermem or a kernel with dma-bufs.`,
  // Unmeasured. A read spares device memory its staging, and host memory two copies.
  thresholds: (kind, peerToPeer, eagerBytes) =>
    kind !== 'host' && peerToPeer
      ? { maxMedium: 0, minRead: eagerBytes + 1, runt: 0 }
      : { maxMedium: 64 << 10, minRead: 256 << 10, runt: 0 },
});

export function kindJudge({ disableP2p }: VerbsSettings): KindJudge {
  return (kind, first, open) =>
    disableP2p
      ? switchedOff('verbs')
      : withOpenNics(open, (fabric) => tryKind(fabric, kind, first));
}
