import { clearTimeout, setTimeout } from 'node:timers';
import { HawserError, messageOf } from '../errors.js';
import { debug } from '../observe/events.js';
import type { Refusals } from '../observe/refusals.js';
import type { LinkSocket } from '../provider/platform.js';
import { FrameSocket } from './frames.js';
import { FEATURES, type Proven, proveAsListener } from './handshake.js';

/**
 * Beyond this many unauthenticated sockets the oldest is dropped, so idle connections cannot lock
 * peers out.
 */
const MAX_UNAUTHENTICATED = 512;
const HANDSHAKE_TIMEOUT_MS = 60_000;

export const MAX_NAME_LENGTH = 1024;

/** Where incoming sockets wait until they have proved a secret and asked to connect. */
export class Lobby {
  private readonly unauthenticated = new Set<FrameSocket>();
  private readonly authenticated = new Set<FrameSocket>();

  constructor(
    private readonly incarnation: string,
    private readonly refusals: Refusals,
    private readonly admit: (proven: Proven, name: string | undefined) => Promise<void>,
  ) {}

  enter(socket: LinkSocket, secrets: () => readonly Buffer[]): void {
    socket.keepProcessAlive(false);
    const frames = new FrameSocket(socket);
    this.receive(frames, secrets).catch((error: unknown) => {
      // One that hangs up has not been refused: a dialler tries several addresses, and keeps one.
      if (!frames.trusted && error instanceof HawserError && error.code !== 'HAWSER_PEER_LOST')
        this.refusals.report(error, socket.addresses?.remote);
      debug('an incoming connection failed: %s', messageOf(error));
      if (frames.reader === undefined) frames.destroy();
    });
  }

  close(): void {
    for (const frames of [...this.unauthenticated, ...this.authenticated])
      if (!frames.reader) frames.destroy();
  }

  private drop(frames: FrameSocket, code: HawserError['code'], when: string): void {
    const error = new HawserError(code, `The caller did not prove the secret ${when}.`);
    this.refusals.report(error, frames.socket.addresses?.remote);
    frames.destroy();
  }

  private async receive(frames: FrameSocket, secrets: () => readonly Buffer[]): Promise<void> {
    for (const oldest of this.unauthenticated) {
      if (this.unauthenticated.size < MAX_UNAUTHENTICATED) break;
      this.unauthenticated.delete(oldest);
      this.drop(oldest, 'HAWSER_NO_RESOURCE', `before ${MAX_UNAUTHENTICATED} others came`);
    }
    this.unauthenticated.add(frames);
    const timer = setTimeout(
      () => this.drop(frames, 'HAWSER_TIMEOUT', `within ${HANDSHAKE_TIMEOUT_MS} ms`),
      HANDSHAKE_TIMEOUT_MS,
    ).unref();
    const proven = await proveAsListener(frames, this.incarnation, secrets, FEATURES).finally(
      () => {
        clearTimeout(timer);
        this.unauthenticated.delete(frames);
      },
    );
    this.authenticated.add(frames);
    try {
      // The dialler may have authenticated on several sockets. It sends this step on only one.
      const begin = await frames.next();
      await this.admit(proven, begin.has('name') ? begin.text('name', MAX_NAME_LENGTH) : undefined);
    } finally {
      this.authenticated.delete(frames);
    }
  }
}
