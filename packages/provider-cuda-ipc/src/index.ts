import { type Container, defineProvider, tokens } from '@hawser/core/provider';
import { registerPlatform } from '@hawser/native';
import { CudaMemory } from './memory-kind.js';
import { CudaIpcProvider } from './provider.js';
import { Session } from './session.js';
import { settings } from './settings.js';

/** CUDA memory, and the transport between processes that share a host's GPUs. */
export default defineProvider({
  name: 'cuda-ipc',
  settings,
  register(container, values) {
    registerPlatform(container);
    let shared: Session | undefined;
    const session = (parts: Container): Session =>
      (shared ??= new Session(
        values,
        parts.resolve(tokens.progress),
        parts.resolve(tokens.fallbacks),
      ));
    container.register(tokens.memoryKind, {
      useFactory: (parts) => new CudaMemory(session(parts)),
    });
    container.register(tokens.provider, {
      useFactory: (parts) => new CudaIpcProvider(session(parts)),
    });
  },
});
