import type { Settings } from '../provider/settings.js';

/** The top-level keys that have a variable. */
export const generalSettings = {
  transports: {
    type: 'list',
    default: ['all'],
    help: "The transports that may carry data: 'a,b' for only these, or '^a,b' for all but these.",
  },
  strict: {
    type: 'boolean',
    default: false,
    help: 'Makes a downgrade to a slower path an error instead of a warning.',
  },
  providers: {
    type: 'list',
    default: [],
    help: "More providers, as package names or paths, resolved from the configuration file's folder.",
  },
} as const satisfies Settings;

export const rulesHelp =
  'Ordered preferences. The first rule that applies, and names a transport that can serve, decides.';
