import { defineProvider, tokens } from '@hawser/core/provider';
import { registerPlatform } from '@hawser/native';
import { sharedMemory } from './memory-kind.js';
import { ShmProvider } from './provider.js';
import { settings } from './settings.js';

/** Shared host memory, and the transport over it. */
export default defineProvider({
  name: 'shm',
  aliases: ['sm'],
  settings,
  register(container, values) {
    if (registerPlatform(container))
      container.register(tokens.memoryKind, { useValue: sharedMemory });
    container.register(tokens.provider, {
      useFactory: (parts) => new ShmProvider(values, parts.resolve(tokens.progress)),
    });
  },
});
