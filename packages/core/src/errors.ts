/** The error codes, without their prefix. */
const names = [
  'INVALID_ARGUMENT',
  'OUT_OF_RANGE',
  'ACCESS_DENIED',
  'STALE_KEY',
  'TRUNCATED',
  'PEER_LOST',
  'UNREACHABLE',
  'TIMEOUT',
  'ABORTED',
  'CLOSED',
  'UNSUPPORTED',
  'NO_DEVICE',
  'NO_RESOURCE',
  'CONFIG',
  'PROTOCOL',
  'NOT_SYMMETRIC',
  'REMOTE',
] as const;

/** Every code that a `HawserError` can carry. */
export type ErrorCode = `HAWSER_${(typeof names)[number]}`;

const brand = Symbol.for('hawser.error');

/** The one class of failure. The message names the cause and the remedy. */
export class HawserError extends Error {
  /** What a program should test. It is stable, while the message is not. */
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }

  static {
    Object.defineProperties(this.prototype, {
      name: { value: 'HawserError', writable: true, configurable: true },
      [brand]: { value: true },
    });
  }

  /** Also true of errors from a second copy of this package, such as a provider may bring. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    if (this !== HawserError) return Function.prototype[Symbol.hasInstance].call(this, value);
    return typeof value === 'object' && value !== null && brand in value;
  }
}

export function isErrorCode(value: unknown): value is ErrorCode {
  return names.some((name) => value === `HAWSER_${name}`);
}

/** The message of whatever was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const exhaustion: Partial<Record<string, string>> = {
  EMFILE: 'Close something, or raise the limit on open files (ulimit -n).',
  ENFILE: "The system is out of file descriptors; raise 'fs.file-max'.",
  ETOOMANYREFS: 'Too many descriptors are in transit; raise the limit on open files (ulimit -n).',
  ENOMEM: "Free some memory, or raise the process's limit on memory or 'vm.max_map_count'.",
  ENOBUFS:
    "The kernel is out of socket buffers or neighbour entries; raise 'net.ipv4.tcp_mem' or 'net.ipv4.neigh.default.gc_thresh3'.",
  EFBIG: 'Shared memory counts as a file; raise the limit on file size (ulimit -f).',
  EDQUOT: 'The disk quota is used up; free some of it, or choose another folder.',
  ENOSPC: 'Free some memory.',
};

/** Passes a HawserError on, and wraps anything else. Exhaustion is always HAWSER_NO_RESOURCE. */
export function toHawserError(error: unknown, code: ErrorCode, doing: string): HawserError {
  if (error instanceof HawserError) return error;
  const remedy = exhaustion[(error as NodeJS.ErrnoException | undefined)?.code ?? ''];
  const message = `Could not ${doing}: ${messageOf(error)}.`;
  return remedy === undefined
    ? new HawserError(code, message, { cause: error })
    : new HawserError('HAWSER_NO_RESOURCE', `${message} ${remedy}`, { cause: error });
}

/** Makes a HAWSER_INVALID_ARGUMENT. */
export function invalid(message: string): HawserError {
  return new HawserError('HAWSER_INVALID_ARGUMENT', message);
}

/** Makes the HAWSER_PROTOCOL for a peer that sent `what`. */
export function violation(what: string): HawserError {
  return new HawserError('HAWSER_PROTOCOL', `The peer sent ${what}, so it was disconnected.`);
}

/** A handler for outcomes that are reported elsewhere. */
export function ignore(): void {
  // There is nothing to do.
}

/** Turns a throw into a rejection. Unlike an async function, it passes the same promise on. */
export function rejecting<T>(call: () => Promise<T>): Promise<T> {
  try {
    return call();
  } catch (error) {
    return Promise.reject(toHawserError(error, 'HAWSER_INVALID_ARGUMENT', 'use those arguments'));
  }
}
