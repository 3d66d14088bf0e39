import { defineProvider, tokens } from '@hawser/core/provider';
import { registerPlatform } from '@hawser/native';
import { Copies } from './copies.js';
import { CudaMemory } from './memory-kind.js';
import { CudaIpcProvider } from './provider.js';
import { settings } from './settings.js';

const copies = Symbol('copies');

export default defineProvider({
  name: 'cuda-ipc',
  settings,
  register(container, { spin }) {
    registerPlatform(container);
    let shared: Copies | undefined;
    container.register(copies, {
      useFactory: (parts) => (shared ??= new Copies(parts.resolve(tokens.progress), spin)),
    });
    container.register(tokens.memoryKind, {
      useFactory: (parts) => new CudaMemory(parts.resolve(copies)),
    });
    container.register(tokens.provider, {
      useFactory: (parts) => new CudaIpcProvider(parts.resolve(copies)),
    });
  },
});
