import type { MeetingPlace, OpenOptions } from '@hawser/core';

/** How one of the two processes is started. */
export interface Launch {
  /** A command to run Node under, such as `['ip', 'netns', 'exec', 'left']`. */
  readonly prefix?: readonly string[];
  /** Added to this process's environment, less its `HAWSER_*` variables. */
  readonly env?: Readonly<Record<string, string>>;
}

/** What the suite is run against. It is copied to other processes, so it holds only data. */
export interface Subject {
  /** The URL of a module that exports `open`, such as `import.meta.resolve('hawser')`. */
  readonly module: string;
  /** Given to `open` on both sides. */
  readonly options?: OpenOptions;
  /** The transport under test. The suite fails if this carries nothing. */
  readonly transport: string;
  /** Device memory to use beside the host's, such as `['cuda:0']`. */
  readonly memory?: readonly string[];
  /** Where the target listens. Without it, the origin connects to the context's own address. */
  readonly listen?: MeetingPlace;
  /** The side that connects, puts and sends. */
  readonly origin?: Launch;
  /** The side that accepts, owns regions and receives. */
  readonly target?: Launch;
  /** How many milliseconds one rule may take: 60,000 by default. */
  readonly timeout?: number;
}
