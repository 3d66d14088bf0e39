import { type Container, defineProvider, tokens } from '@hawser/core/provider';
import { FabricProvider, Session } from '@hawser/fabric';
import { registerPlatform } from '@hawser/native';
import { SynapseMemory } from './memory-kind.js';
import { kindJudge } from './memory-rules.js';
import { efaProfile } from './profile.js';
import { settings } from './settings.js';

/** The transport over AWS EFA, and Gaudi memory. */
export default defineProvider({
  name: 'efa',
  settings,
  register(container, values) {
    registerPlatform(container);
    let shared: Session | undefined;
    const session = (parts: Container): Session =>
      (shared ??= new Session(
        efaProfile(values),
        kindJudge(values),
        parts.resolve(tokens.progress),
        parts.resolve(tokens.fallbacks),
      ));
    container.register(tokens.memoryKind, {
      useFactory: (parts) => new SynapseMemory(session(parts)),
    });
    container.register(tokens.provider, {
      useFactory: (parts) => new FabricProvider(session(parts)),
    });
  },
});
