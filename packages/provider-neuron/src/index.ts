import { defineProvider, tokens } from '@hawser/core/provider';
import { registerPlatform } from '@hawser/native';
import { NeuronMemory } from './memory-kind.js';
import { neuronProvider } from './provider.js';
import { settings } from './settings.js';

/** AWS Neuron memory. */
export default defineProvider({
  name: 'neuron',
  settings,
  register(container, values) {
    registerPlatform(container);
    container.register(tokens.memoryKind, { useValue: new NeuronMemory(values) });
    container.register(tokens.provider, { useValue: neuronProvider });
  },
});
