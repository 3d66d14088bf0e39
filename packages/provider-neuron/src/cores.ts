import { HawserError } from '@hawser/core/provider';
import { neuronAddon } from '@hawser/native';
import { runtime } from './runtime.js';
import type { NeuronSettings } from './settings.js';
import { shareOf } from './share.js';

const VISIBLE = 'NEURON_RT_VISIBLE_CORES';

/** Those that this process has claimed, or could. It claims none. */
export function countCores(): { visible: number; claimed: boolean } {
  const cores = runtime('find NeuronCores', (native) => native.neuronCores());
  if (cores.visible > 0) return cores;
  throw new HawserError(
    'HAWSER_NO_DEVICE',
    `This process sees no NeuronCore. Check neuron-ls and ${VISIBLE}.`,
  );
}

function ownShare(
  { divideCores, localRank, localRanks = 1 }: NeuronSettings,
  count: number,
): string | undefined {
  const native = neuronAddon();
  const visible = native.getVariable(VISIBLE);
  const chosen = visible !== undefined || native.getVariable('NEURON_RT_NUM_CORES') !== undefined;
  if (divideCores === 'never' || (divideCores === 'auto' && chosen) || localRanks === 1)
    return undefined;
  if (localRank !== undefined) return shareOf(visible, count, localRank, localRanks);
  throw new HawserError(
    'HAWSER_CONFIG',
    'neuron.localRanks is set, so neuron.localRank must be too.',
  );
}

/** Sees to it that this process owns its cores, for good, and that `core` is one of them. */
export function claimCore(core: number, settings: NeuronSettings): void {
  const native = neuronAddon();
  const before = native.getVariable(VISIBLE);
  const { claimed, visible } = countCores();
  const share = claimed ? undefined : ownShare(settings, visible);
  const count = share === undefined ? visible : Math.floor(visible / settings.localRanks!);
  if (core >= count) {
    throw new HawserError(
      'HAWSER_NO_DEVICE',
      `There is no neuron:${core}. This process has ${count} cores, which it counts from 0.`,
    );
  }
  if (share !== undefined) native.setVariable(VISIBLE, share);
  try {
    runtime('claim the NeuronCores', () => native.neuronClaim());
  } finally {
    // The runtime has read it, and a child process must not take our share for its own.
    if (share !== undefined) native.setVariable(VISIBLE, before);
  }
}
