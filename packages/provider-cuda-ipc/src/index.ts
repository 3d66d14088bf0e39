import { defineProvider, tokens } from '@hawser/core/provider';
import { registerPlatform } from '@hawser/native';
import { CudaMemory } from './memory-kind.js';
import { Parts } from './parts.js';
import { CudaIpcProvider } from './provider.js';
import { settings } from './settings.js';

const parts = Symbol('parts');

/** CUDA memory, and the transport between processes that share a host's GPUs. */
export default defineProvider({
  name: 'cuda-ipc',
  settings,
  register(container, options) {
    registerPlatform(container);
    let shared: Parts | undefined;
    container.register(parts, {
      useFactory: (from) =>
        (shared ??= new Parts(
          options,
          from.resolve(tokens.progress),
          from.resolve(tokens.fallbacks),
        )),
    });
    container.register(tokens.memoryKind, {
      useFactory: (from) => new CudaMemory(from.resolve(parts)),
    });
    container.register(tokens.provider, {
      useFactory: (from) => new CudaIpcProvider(from.resolve(parts)),
    });
  },
});
