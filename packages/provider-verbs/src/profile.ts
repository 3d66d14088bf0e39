import { HawserError } from '@hawser/core/provider';
import {
  checkLockedMemory,
  HEAD_BYTES,
  loadLibrary,
  type Nic,
  offersOf,
  type Profile,
} from '@hawser/fabric';
import { memoryRules } from './memory-rules.js';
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
