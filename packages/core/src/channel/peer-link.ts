import { createHmac } from 'node:crypto';
import type { PeerLink } from '../provider/peer-link.js';
import type { Connection } from '../peer/connection.js';
import type { Path } from './channel.js';

/** All that a provider sees of a connection. */
export function linkFor(connection: Connection, path: Path): PeerLink {
  const { proven, dialled, board, calls } = connection;
  return {
    incarnation: proven.incarnation,
    dialled,
    socket: proven.frames.socket,
    secret: createHmac('sha256', proven.secret).update(path.name).digest(),
    deliver: (type, word, bytes, offset, length) => path.deliver(type, word, bytes, offset, length),
    land: (type, word, head, length) => path.land(type, word, head, length),
    resume() {
      if (!path.open) return;
      path.lane?.resume();
      path.direct?.resume();
    },
    wake: () => board.wakePoller(),
    written: () => connection.services.watches.touch(),
    fail: (error) => connection.failPath(path, error),
    request: (name, details) => calls.requestParcel(`${path.name}/${name}`, details),
    handle: (name, handler) => calls.handle(`${path.name}/${name}`, handler),
  };
}
