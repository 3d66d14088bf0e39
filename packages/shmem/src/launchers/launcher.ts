import { HawserError } from '@hawser/core';
import { DONE, ignore, messageOf } from '../errors.js';

/** Whatever started the job: it numbers the PEs, and holds one value for each. */
export interface Launcher {
  readonly rank: number;
  readonly size: number;
  /** False if that is not known. */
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
  /** Asks for the end of every PE. It does not wait for the event loop. */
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
