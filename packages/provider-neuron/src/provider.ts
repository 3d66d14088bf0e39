import { HawserError, type Provider } from '@hawser/core/provider';
import { neuronAddon } from '@hawser/native';
import { countCores } from './cores.js';
import { neuronIface } from './iface.js';

export const neuronProvider: Provider = {
  devices: () =>
    Array.from({ length: countCores().visible }, (_, core) => ({
      name: `neuron:${core}`,
      description: 'NeuronCore',
    })),

  open() {
    try {
      neuronAddon();
    } catch (cause) {
      // Without the addon there is no Neuron memory either, so this is no downgrade to warn of.
      throw new HawserError('HAWSER_NO_DEVICE', (cause as Error).message, { cause });
    }
    return neuronIface;
  },
};
