import { constants } from 'node:os';
import { type ErrorCode, HawserError } from '@hawser/core/provider';
import { type FabricAddon, system } from '@hawser/native';
import type { Profile } from './profile.js';

export const RAISE_LOCKED_MEMORY =
  "Raise the limit on locked memory: 'ulimit -l unlimited', or '--ulimit memlock=-1' for Docker.";

const { errno } = constants;

type Meanings = Partial<Record<number, readonly [ErrorCode, string]>>;

const meanings = ({ name, networkAdvice }: Profile): Meanings => ({
  [errno.ENOTCONN]: ['HAWSER_PEER_LOST', "The peer's process is gone."],
  [errno.ECONNABORTED]: ['HAWSER_PEER_LOST', 'The peer has stopped answering.'],
  [errno.ETIMEDOUT]: [
    'HAWSER_PEER_LOST',
    `Nothing finished within the setting ${name}.timeout. The peer has stopped, or the network drops its packets.`,
  ],
  [errno.EHOSTUNREACH]: ['HAWSER_UNREACHABLE', networkAdvice],
  [errno.EINVAL]: ['HAWSER_ACCESS_DENIED', "The peer's NIC refused the address or the key."],
  [errno.EACCES]: ['HAWSER_ACCESS_DENIED', "The peer's NIC refused the key."],
  [errno.ENOMEM]: ['HAWSER_NO_RESOURCE', RAISE_LOCKED_MEMORY],
});

/** For an operation that has ended in this errno. */
export function fromCompletion(profile: Profile, number: number, text: string): HawserError {
  const [code, remedy] = meanings(profile)[number] ?? [
    'HAWSER_PEER_LOST',
    'The peer may be gone, or a port down.',
  ];
  const cause = Object.assign(new Error(text), { errno: -number });
  const message = `An operation over ${profile.title} failed${text && ` (${text})`}. ${remedy}`;
  return new HawserError(code, message, { cause });
}

/** For what a peer has sent. `what` is such as `key`. */
export const malformed = (what: string): HawserError =>
  new HawserError('HAWSER_PROTOCOL', `The peer sent a malformed ${what} for its NICs.`);

/** Calls the addon. `code` is for errors that have no better one. */
export function calling<T>(doing: string, code: ErrorCode, call: (native: FabricAddon) => T): T {
  try {
    return system((native) => call(native as FabricAddon));
  } catch (cause) {
    throw fromCall(cause, doing, code);
  }
}

export function fromCall(cause: unknown, doing: string, code: ErrorCode): HawserError {
  if (cause instanceof HawserError) return cause;
  const { errno: number, message } = cause as NodeJS.ErrnoException;
  const text = `Could not ${doing} (${message}).`;
  return number === -errno.ENOMEM
    ? new HawserError('HAWSER_NO_RESOURCE', `${text} ${RAISE_LOCKED_MEMORY}`, { cause })
    : new HawserError(code, text, { cause });
}

/** Whether libfabric's own error, behind ours, is one of these. */
export function isCausedBy(error: unknown, ...names: (keyof typeof errno)[]): boolean {
  const cause = (error as Error).cause as NodeJS.ErrnoException | undefined;
  return names.some((name) => cause?.errno === -errno[name]);
}
