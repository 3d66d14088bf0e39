import { defineProvider, tokens } from '@hawser/core/provider';
import { Session } from '@hawser/fabric';
import { registerPlatform } from '@hawser/native';
import { kindJudge } from './memory-rules.js';
import { verbsProfile } from './profile.js';
import { VerbsProvider } from './provider.js';
import { settings } from './settings.js';

/** The transport over InfiniBand and RoCE. */
export default defineProvider({
  name: 'verbs',
  settings,
  register(container, values) {
    registerPlatform(container);
    container.register(tokens.provider, {
      useFactory: (parts) =>
        new VerbsProvider(
          new Session(
            verbsProfile(values),
            kindJudge(values),
            parts.resolve(tokens.progress),
            parts.resolve(tokens.fallbacks),
          ),
        ),
    });
  },
});
