import type { Settings, Values } from '../provider/settings.js';

const threshold = (help: string) =>
  ({
    type: 'size',
    default: undefined,
    min: 0,
    help: `${help} Each transport has its own default.`,
  }) as const;

/** The section `core` of `settings`. */
export const coreSettings = {
  spin: {
    type: 'integer',
    default: 50,
    min: 0,
    max: 1_000_000,
    help: 'How many microseconds to keep polling after the last activity. Steady traffic raises it, up to a millisecond, unless it is 0.',
  },
  messageWindow: {
    type: 'size',
    default: 8 << 20,
    min: 4096,
    max: 1 << 30,
    help: 'The most that is held for one peer of messages that nobody has received. Each message counts 128 bytes more than it holds.',
  },
  connectTimeout: {
    type: 'integer',
    default: 60_000,
    min: 1,
    max: 86_400_000,
    help: "How many milliseconds connect waits for an answer, unless given wait or timeout. It also limits each transport's set-up.",
  },
  stallWarning: {
    type: 'integer',
    default: 60_000,
    min: 0,
    max: 86_400_000,
    help: 'After how many milliseconds without progress a warning says what is waiting. 0 turns it off.',
  },
  dumpSignal: {
    type: 'choice',
    choices: ['SIGUSR1', 'SIGUSR2'],
    default: undefined,
    help: 'A signal on which the process prints what is pending to standard error. Unset, no signal is handled.',
  },
  maxEager: threshold('The largest message that goes in one packet.'),
  maxMedium: threshold('The largest message that goes without a handshake.'),
  minRead: threshold("The smallest message that the receiver reads from the sender's region."),
  runt: threshold('How many bytes of read messages may go to one peer ahead of the read.'),
} as const satisfies Settings;

export type CoreSettings = Values<typeof coreSettings>;
