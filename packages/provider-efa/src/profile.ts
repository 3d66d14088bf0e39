import { HEAD_BYTES, type Nic, type Profile, type Traits, version } from '@hawser/fabric';
import type { RailFacts } from '@hawser/native';
import { loadForEfa, withoutForcedRdma } from './library.js';
import { memoryRules } from './memory-rules.js';
import { findNics } from './nics.js';
import { type EfaSettings, isStandIn } from './settings.js';

/** The longest header of the fabric `efa`. Ours is shorter. */
const LARGEST_HEADER = 168;
/** That of current devices. It serves until one is open, and for stand-ins. */
const USUAL_EAGER_BYTES = 8928 - LARGEST_HEADER;
const MAX_EAGER_BYTES = 32 << 10;

function eagerBytesOf({ offer, maxSend = Infinity }: Nic & RailFacts, library: number): number {
  // Before 2.1, libfabric had already taken the header off.
  const eager = offer.mtu - (library >= version(2, 1) ? LARGEST_HEADER : 0);
  return Math.min(offer.mtu > 0 ? eager : USUAL_EAGER_BYTES, maxSend - HEAD_BYTES, MAX_EAGER_BYTES);
}

function traitsOf(settings: EfaSettings, nic: Nic & RailFacts, library: number): Traits {
  const standIn = isStandIn(settings);
  const name = standIn ? settings.fabricProvider : nic.offer.fabric;
  const direct = name === 'efa-direct';
  // A library too old to say offers device memory only where the NIC can read.
  const rdmaRead = direct || !(nic.emulatedRead ?? !nic.offer.deviceMemory);
  return {
    name,
    eagerBytes: eagerBytesOf(nic, library),
    rdmaRead,
    softwareRma: !direct && (!rdmaRead || nic.emulatedWrite !== false),
    connected: standIn,
    knownPeersOnly: direct,
    deliversWrites: true,
    cachesKeys: false,
    // From 2.4 on, efa-direct spends a receive on such data, and NICs that differ in that refuse the write.
    dataMode: direct && library >= version(2, 4) ? 'into a receive' : 'unsolicited',
  };
}

export function efaProfile(settings: EfaSettings): Profile {
  const standIn = isStandIn(settings);
  return {
    name: 'efa',
    title: 'EFA',
    settings,
    // Unmeasured: what a 100 Gb/s NIC carries, and the latency that TCP declares, since they share a wire.
    cost: { latency: 10, bandwidth: 11_000 },
    usualEagerBytes: USUAL_EAGER_BYTES,
    networkAdvice:
      'EFA needs both hosts in one availability zone, and a security group that allows all traffic to and from itself.',
    fabricAdvice: 'Give both the same efa.fabric and efa.fabricProvider.',
    memory: memoryRules(settings),
    load: () => loadForEfa(settings),
    nics: (library) => findNics(settings, library),
    open({ offer }, library, add) {
      const first = offer.fabric === 'efa-direct' ? version(2, 3) : version(2, 5);
      return withoutForcedRdma(library, () => add(!standIn && library >= first));
    },
    traits: (nic, library) => traitsOf(settings, nic, library),
    describe: (_, traits, library) => [
      standIn ? `${traits.name}, standing in for EFA` : traits.name,
      // Until then, libfabric lets a NIC that can write do so to all that is registered.
      !traits.softwareRma && library < version(2, 5) && 'does not enforce read-only keys',
    ],
  };
}
