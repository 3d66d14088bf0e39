import { HawserError } from '@hawser/core/provider';
import { neuronAddon } from '@hawser/native';
import { runtime } from './runtime.js';
import type { NeuronSettings } from './settings.js';
import { shareOf } from './share.js';

const VISIBLE = 'NEURON_RT_VISIBLE_CORES';

/** Counts the cores that this process has claimed, or could claim. It claims none. */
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

/** Claims this process's cores, for the rest of its life, and checks that `core` is one of them. */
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
    // Restore it once the runtime has read it, or a child process would inherit our share.
    if (share !== undefined) native.setVariable(VISIBLE, before);
  }
}
