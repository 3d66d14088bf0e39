import { HawserError } from '@hawser/core/provider';

/**
 * One rank's share of the `count` cores that are `visible`, in the notation of
 * NEURON_RT_VISIBLE_CORES. All ranks get the same number, so that `neuron:N` exists for all of them
 * or for none.
 */
export function shareOf(
  visible: string | undefined,
  count: number,
  rank: number,
  ranks: number,
): string {
  if (rank >= ranks) {
    throw new HawserError(
      'HAWSER_CONFIG',
      `neuron.localRank is ${rank}, but neuron.localRanks is only ${ranks}.`,
    );
  }
  const each = Math.floor(count / ranks);
  if (each === 0) {
    const message = `${ranks} ranks cannot divide ${count} NeuronCores. Start fewer on this host, or set NEURON_RT_VISIBLE_CORES for those that need one.`;
    throw new HawserError('HAWSER_NO_RESOURCE', message);
  }
  // The runtime takes only a contiguous set.
  const first = Number(/\d+/.exec(visible ?? '')?.[0] ?? 0) + rank * each;
  return each === 1 ? String(first) : `${first}-${first + each - 1}`;
}
