import { clearTimeout, setTimeout } from 'node:timers';
import { HawserError, messageOf } from '../errors.js';
import { debug } from '../observe/events.js';
import type { Refusals } from '../observe/refusals.js';
import type { LinkSocket } from '../provider/platform.js';
import { FrameSocket } from './frames.js';
import { FEATURES, type Proven, proveAsListener } from './handshake.js';

/** Beyond this the oldest stranger is dropped, so that holding connections keeps nobody out. */
const MAX_STRANGERS = 512;
const PATIENCE_MS = 60_000;

export const MAX_NAME_LENGTH = 1024;

/** Where incoming sockets wait until they have proved a secret and asked to connect. */
export class Lobby {
  private readonly strangers = new Set<FrameSocket>();
  private readonly guests = new Set<FrameSocket>();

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
    for (const frames of [...this.strangers, ...this.guests]) if (!frames.reader) frames.destroy();
  }

  private drop(frames: FrameSocket, code: HawserError['code'], when: string): void {
    const error = new HawserError(code, `The caller did not prove the secret ${when}.`);
    this.refusals.report(error, frames.socket.addresses?.remote);
    frames.destroy();
  }

  private async receive(frames: FrameSocket, secrets: () => readonly Buffer[]): Promise<void> {
    for (const oldest of this.strangers) {
      if (this.strangers.size < MAX_STRANGERS) break;
      this.strangers.delete(oldest);
      this.drop(oldest, 'HAWSER_NO_RESOURCE', `before ${MAX_STRANGERS} others came`);
    }
    this.strangers.add(frames);
    const timer = setTimeout(
      () => this.drop(frames, 'HAWSER_TIMEOUT', `within ${PATIENCE_MS} ms`),
      PATIENCE_MS,
    ).unref();
    const proven = await proveAsListener(frames, this.incarnation, secrets, FEATURES).finally(
      () => {
        clearTimeout(timer);
        this.strangers.delete(frames);
      },
    );
    this.guests.add(frames);
    try {
      // The dialler may have proved itself on several sockets. It begins on one.
      const begin = await frames.next();
      await this.admit(proven, begin.has('name') ? begin.text('name', MAX_NAME_LENGTH) : undefined);
    } finally {
      this.guests.delete(frames);
    }
  }
}
