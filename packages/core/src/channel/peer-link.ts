import { createHmac } from 'node:crypto';
import type { ControlLink } from '../control/link.js';
import type { ExtendedPeerLink } from '../provider/extensions.js';
import type { PeerLink } from '../provider/peer-link.js';

/** All that a provider sees of a connection. */
export function linkFor(
  link: ControlLink,
  transport: string,
  channel: Pick<PeerLink, 'deliver' | 'land' | 'resume' | 'fail'>,
): PeerLink {
  const { proven, dialled, board, calls, services } = link;
  const made: ExtendedPeerLink = {
    incarnation: proven.incarnation,
    dialled,
    socket: proven.frames.socket,
    secret: createHmac('sha256', proven.secret).update(transport).digest(),
    deliver: (type, word, bytes, offset, length) =>
      channel.deliver(type, word, bytes, offset, length),
    land: (type, word, head, length) => channel.land(type, word, head, length),
    resume: () => channel.resume(),
    wake: () => board.wakePoller(),
    written: () => services.watches.touch(),
    watched: () => services.watches.waiting > 0,
    setback: (reason) => services.downgrades.reportSetback(transport, reason, link.label),
    fail: (error) => channel.fail(error),
    request: (name, details) => calls.requestParcel(`${transport}/${name}`, details),
    handle: (name, handler) => calls.handle(`${transport}/${name}`, handler),
  };
  services.engine.doorbells.set(made, () => link.doorbell);
  return made;
}
