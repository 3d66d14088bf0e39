import { randomFillSync } from 'node:crypto';
import {
  type Allocation,
  type ErrorCode,
  HawserError,
  type PeerLink,
  type RemoteKey,
  toHawserError,
} from '@hawser/core/provider';
import { addon, system, UnixSocket } from '@hawser/native';

/**
 * A peer reads these bytes first, as a test. Finding them proves that the read reached this
 * process.
 */
const token = randomFillSync(Buffer.allocUnsafeSlow(16));

export function describeForAttach({ address }: Allocation): unknown {
  return {
    address: String(address),
    tokenAt: String(addon().addressOf(token)),
    token: token.toString('hex'),
  };
}

function refused(
  reason: string,
  cause?: unknown,
  code: ErrorCode = 'HAWSER_UNSUPPORTED',
): HawserError {
  const remedy =
    'Allocate the region instead of registering it, or let the two processes trace each other.';
  return new HawserError(code, `Cross-memory attach failed: ${reason}. ${remedy}`, {
    cause,
  });
}

/** A buffer in a peer on this host, which the kernel copies to and from. */
export class CrossMemoryKey implements RemoteKey {
  private readonly pid: number;
  private readonly address: bigint;

  constructor(details: unknown, { socket }: PeerLink) {
    // The kernel's word, not the peer's, which could name a third process.
    this.pid = socket instanceof UnixSocket ? socket.peerPid : 0;
    if (this.pid === 0) throw refused('the peer is in another PID namespace');
    const { address, tokenAt, token: expected } = details as Record<string, string>;
    const found = Buffer.alloc(token.length);
    try {
      this.address = BigInt(address!);
      addon().copyAcross(this.pid, BigInt(tokenAt!), found, false);
    } catch (error) {
      throw refused((error as Error).message, error);
    }
    if (found.toString('hex') !== expected) throw refused('the trial read reached another process');
  }

  copy(local: Uint8Array, offset: number, write: boolean): void {
    try {
      system((native) => native.copyAcross(this.pid, this.address + BigInt(offset), local, write));
    } catch (error) {
      // The kernel checks permission on every call, and withdraws it if either process changes its
      // user.
      const { code, message } = error as NodeJS.ErrnoException;
      if (code === 'EPERM') throw refused(message, error, 'HAWSER_UNREACHABLE');
      throw toHawserError(error, 'HAWSER_PEER_LOST', "reach the peer's memory");
    }
  }

  release(): void {
    // Nothing was opened.
  }
}
