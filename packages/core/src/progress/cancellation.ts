import { clearInterval, clearTimeout, setInterval, setTimeout } from 'node:timers';
import { HawserError, ignore, invalid } from '../errors.js';

/** What every call that can wait takes in its last argument. */
export interface WaitOptions {
  /** Aborting it fails the call with HAWSER_ABORTED. */
  readonly signal?: AbortSignal;
  /** In milliseconds. */
  readonly timeout?: number;
}

/** Asked before each piece of a transfer starts. */
export interface Guard {
  /** Whether the caller can give up. If so, its memory must not be lent to a transport. */
  readonly cancellable: boolean;
  /** Set once the caller has given up. */
  readonly error: HawserError | undefined;
  /** Calls the listener when the caller gives up, or now if it has. Gives the function that removes it. */
  onCancel(listener: (error: HawserError) => void): () => void;
  /** Throws the reason why the transfer must stop. */
  check(): void;
  /**
   * Marks work during which a thread or a device touches the caller's memory. A cancelled call settles
   * only after such work. Gives the same outcome as `work`.
   */
  borrow<T>(work: Promise<T>): Promise<T>;
}

/** Names, in an error, the peer that a call was made on. */
export interface Label {
  about(error: HawserError): HawserError;
}

/** For work that nobody can cancel. */
export const UNSTOPPABLE: Guard = {
  cancellable: false,
  error: undefined,
  onCancel: () => ignore,
  check: ignore,
  borrow: (work) => work,
};

const LONGEST_TIMER_MS = 2 ** 31 - 1;

// One listener for each signal: adding one takes linear time, and Node warns at the eleventh.
const followers = new WeakMap<AbortSignal, Set<Cancellation>>();

function followersOf(signal: AbortSignal): Set<Cancellation> {
  const known = followers.get(signal);
  if (known !== undefined) return known;
  const created = new Set<Cancellation>();
  followers.set(signal, created);
  signal.addEventListener('abort', () => {
    for (const follower of created) follower.cancel(aborted(signal, follower.what));
  });
  return created;
}

function aborted(signal: AbortSignal, what: string): HawserError {
  return new HawserError('HAWSER_ABORTED', `The ${what} was aborted.`, { cause: signal.reason });
}

/** Throws unless these are valid `WaitOptions`, or `undefined`. */
export function checkOptions(options: unknown): void {
  if (options === undefined) return;
  if (typeof options !== 'object' || options === null) throw invalid('Options must be an object.');
  const { signal, timeout } = options as Record<string, unknown>;
  if (signal !== undefined && !(signal instanceof AbortSignal)) {
    throw invalid('signal must be an AbortSignal.');
  }
  if (timeout !== undefined && !(typeof timeout === 'number' && timeout >= 0)) {
    throw invalid('timeout must be a number of milliseconds, 0 or more.');
  }
}

/** A call's signal and timeout, as one sticky error. Dispose of it when the call settles. */
export class Cancellation implements Guard {
  error: HawserError | undefined = undefined;
  cancellable = false;
  label: Label | undefined = undefined;
  private listeners: Set<(error: HawserError) => void> | undefined = undefined;
  private timer: NodeJS.Timeout | undefined = undefined;
  private readonly followed: Set<Cancellation> | undefined = undefined;

  constructor(
    readonly what: string,
    options: WaitOptions | undefined,
  ) {
    if (options === undefined) return;
    checkOptions(options);
    const { signal, timeout } = options;
    this.cancellable = signal !== undefined || timeout !== undefined;
    if (signal?.aborted) this.error = aborted(signal, what);
    else if (signal !== undefined) this.followed = followersOf(signal).add(this);
    if (timeout !== undefined && timeout <= LONGEST_TIMER_MS) {
      this.timer = setTimeout(() => {
        const message = `The ${what} did not finish within ${timeout} ms.`;
        const error = new HawserError('HAWSER_TIMEOUT', message);
        this.cancel(this.label?.about(error) ?? error);
      }, timeout);
    }
  }

  check(): void {
    if (this.error !== undefined) throw this.error;
  }

  borrow<T>(work: Promise<T>): Promise<T> {
    return work;
  }

  cancel(error: HawserError): void {
    if (this.error !== undefined) return;
    this.error = error;
    for (const listener of this.listeners ?? []) listener(error);
  }

  onCancel(listener: (error: HawserError) => void): () => void {
    if (this.error !== undefined) listener(this.error);
    else (this.listeners ??= new Set()).add(listener);
    return () => this.listeners?.delete(listener);
  }

  /** Gives up on the promise when cancelled. Only for work that does no harm by going on. */
  race<T>(promise: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      void promise.then(resolve, reject).then(this.onCancel(reject));
    });
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.followed?.delete(this);
    this.listeners = undefined;
  }
}

/** Waits, under a call's options, for peers whose links may no longer keep the process alive. */
export function outlast(
  what: string,
  options: WaitOptions | undefined,
  work: () => Promise<void>,
): Promise<void> {
  return cancellable(what, options, async (wait) => {
    const hold = setInterval(ignore, LONGEST_TIMER_MS);
    await wait.race(work()).finally(() => clearInterval(hold));
  });
}

/** Runs a call's body under its options. */
export async function cancellable<T>(
  what: string,
  options: WaitOptions | undefined,
  body: (cancellation: Cancellation) => Promise<T>,
): Promise<T> {
  const cancellation = new Cancellation(what, options);
  try {
    cancellation.check();
    return await body(cancellation);
  } finally {
    cancellation.dispose();
  }
}
