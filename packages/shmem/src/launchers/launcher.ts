import { DONE, HawserError, ignore, messageOf } from '@hawser/core';

/** Whatever started the job. It numbers the PEs, and stores one published value for each. */
export interface Launcher {
  readonly rank: number;
  readonly size: number;
  /** Whether all PEs are known to be on this host. */
  readonly oneHost: boolean;
  /** Called if the launcher goes away in mid-job. */
  onLost?: (reason: string) => void;
  /** Called if the job is aborted, where no launcher would end this process. */
  onAbort?: (status: number, message: string) => void;
  /** Which PEs the fence still waits for, in words, if that is known. */
  awaited?(): string | undefined;
  publish(value: string): Promise<void>;
  /** Waits for every PE. After it, what they published can be looked up. */
  fence(): Promise<void>;
  lookUp(rank: number): Promise<string>;
  finish(): Promise<void>;
  /** Asks the launcher to end every PE. It works with no turn of the event loop, as during exit. */
  abort(status: number, message: string): void;
}

export function alone(): Launcher {
  let published = '';
  return {
    rank: 0,
    size: 1,
    oneHost: true,
    publish(value) {
      published = value;
      return DONE;
    },
    fence: () => DONE,
    lookUp: () => Promise.resolve(published),
    finish: () => DONE,
    abort: ignore,
  };
}

export function unreachable(sign: string, cause: unknown, remedy: string): HawserError {
  return new HawserError(
    'HAWSER_UNREACHABLE',
    `${sign} says that a launcher started this process, but it cannot be reached: ${messageOf(cause)}. ${remedy}`,
    { cause },
  );
}
