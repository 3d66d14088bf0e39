import { HawserError } from '@hawser/core/provider';
import {
  checkLockedMemory,
  HEAD_BYTES,
  loadLibrary,
  type MemoryRules,
  type Nic,
  offersOf,
  type Profile,
  showVersion,
  switchedOff,
  tryKind,
  withOpenNics,
} from '@hawser/fabric';
import { chooseNics } from './nics.js';
import { findPorts, type Port } from './ports.js';
import { queueVariables } from './queues.js';
import type { VerbsSettings } from './settings.js';

const PROVIDER = 'verbs;ofi_rxm';
/** What rxm sends at once from one of its buffers. A link's MTU has no part in it. */
const EAGER_BYTES = 16_384 - HEAD_BYTES;

const VARIABLES = {
  // libfabric's cache would give each key every access, and keep it alive after its revocation.
  FI_MR_CACHE_MAX_COUNT: '0',
  // As rxm closes a connection, it posts receives to it after freeing it: a crash, from 1.17 to at least
  // 2.6. A shared receive queue outlives each connection, and also spares 2 MiB for each peer.
  FI_OFI_RXM_USE_SRX: '1',
  // Only with this does rxm close the connection of a route that we give up.
  FI_AV_REMOVE_CLEANUP: '1',
  // In microseconds. Once a connection's event has woken the progress thread, it spins until rxm looks.
  FI_OFI_RXM_CM_PROGRESS_INTERVAL: '1000',
};

function sharingReceives(ports: readonly Port[]): Port[] {
  const fit = ports.filter(({ sharedReceives }) => sharedReceives > 0);
  if (fit.length > 0) return fit;
  const message = `${ports[0]!.name} has no shared receive queues, without which libfabric can crash as a connection ends. Leave verbs out of 'transports'.`;
  throw new HawserError('HAWSER_UNSUPPORTED', message);
}

const memoryRules = ({ disableP2p }: VerbsSettings): MemoryRules => ({
  kinds: ['host', 'cuda'],
  stagesAll: disableP2p,
  uncopyable: [],
  // rxm would read the description of a dma-buf as a range of addresses. The layer below makes its own.
  dmaBuf: () => 'never',
  whyUnknown: (kind, library) =>
    `${showVersion(library)} does not offer ${kind} memory on these NICs. That needs a build with CUDA, and the module nvidia-peermem or a kernel with dma-bufs.`,
  find: (kind, first, open) =>
    disableP2p
      ? switchedOff('verbs')
      : withOpenNics(open, (fabric) => tryKind(fabric, kind, first)),
  // Unmeasured. A read spares device memory its staging, and host memory two copies.
  thresholds: (kind, peerToPeer, eagerBytes) =>
    kind !== 'host' && peerToPeer
      ? { maxMedium: 0, minRead: eagerBytes + 1, runt: 0 }
      : { maxMedium: 64 << 10, minRead: 256 << 10, runt: 0 },
});

export function verbsProfile(settings: VerbsSettings): Profile {
  let nics: Nic[] = [];
  return {
    name: 'verbs',
    title: 'verbs',
    settings,
    // Unmeasured: a 100 Gb/s port, behind one switch.
    cost: { latency: 3, bandwidth: 11_000 },
    usualEagerBytes: EAGER_BYTES,
    networkAdvice:
      'Check that the RDMA ports of the two hosts reach each other, with rping, or name those that do in verbs.devices.',
    fabricAdvice: 'Give both the same version of Hawser.',
    memory: memoryRules(settings),
    load() {
      const ports = sharingReceives(findPorts());
      checkLockedMemory('verbs', settings.minLockedMemory);
      const library = loadLibrary({ ...VARIABLES, ...queueVariables(ports) });
      nics = chooseNics(ports, offersOf(PROVIDER), settings.devices, library);
      return library;
    },
    nics: () => nics,
    open: (_nic, _library, add) => add(true),
    traits: () => ({
      name: PROVIDER,
      eagerBytes: EAGER_BYTES,
      rdmaRead: true,
      softwareRma: false,
      connected: true,
      knownPeersOnly: false,
      deliversWrites: false,
      cachesKeys: true,
      dataMode: 'into a receive',
    }),
    describe: ({ offer }) => [offer.ipAddress],
  };
}
