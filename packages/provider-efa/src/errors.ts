import { constants } from 'node:os';
import { type ErrorCode, HawserError } from '@hawser/core/provider';
import { type FabricAddon, system } from '@hawser/native';

export const RAISE_LOCKED_MEMORY =
  "Raise the limit on locked memory: 'ulimit -l unlimited', or '--ulimit memlock=-1' for Docker.";
export const CHECK_SECURITY_GROUP =
  'EFA needs both hosts in one availability zone, and a security group that allows all traffic to and from itself.';

const { errno } = constants;

const completions: Partial<Record<number, readonly [ErrorCode, string]>> = {
  [errno.ENOTCONN]: ['HAWSER_PEER_LOST', "The peer's process is gone."],
  [errno.ECONNABORTED]: ['HAWSER_PEER_LOST', 'The peer has stopped answering.'],
  [errno.ETIMEDOUT]: [
    'HAWSER_PEER_LOST',
    'Nothing finished within the setting efa.timeout. The peer has stopped, or the network drops its packets.',
  ],
  [errno.EHOSTUNREACH]: ['HAWSER_UNREACHABLE', CHECK_SECURITY_GROUP],
  [errno.EINVAL]: ['HAWSER_ACCESS_DENIED', "The peer's NIC refused the address or the key."],
  [errno.EACCES]: ['HAWSER_ACCESS_DENIED', "The peer's NIC refused the key."],
  [errno.ENOMEM]: ['HAWSER_NO_RESOURCE', RAISE_LOCKED_MEMORY],
};

/** For an operation that has ended in this errno. */
export function fromCompletion(number: number, text: string): HawserError {
  const [code, remedy] = completions[number] ?? ['HAWSER_PEER_LOST', 'The peer may be gone.'];
  const cause = Object.assign(new Error(text), { errno: -number });
  return new HawserError(code, `An EFA operation failed${text && ` (${text})`}. ${remedy}`, {
    cause,
  });
}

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
