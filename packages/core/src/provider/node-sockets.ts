import { once } from 'node:events';
import net from 'node:net';
import { ignore } from '../errors.js';
import type { LinkSocket, LocalSockets } from './platform.js';

/** Makes a connected socket of node:net or node:tls fit to carry a control link. */
export function toLinkSocket(socket: net.Socket, locality: LinkSocket['locality']): LinkSocket {
  let failure: unknown;
  socket.allowHalfOpen = true;
  socket.on('error', (error) => (failure ??= error));
  return {
    locality,
    passesDescriptors: false,
    get backlog() {
      return socket.writableLength;
    },
    start(reader) {
      let ended = false;
      const end = (): void => {
        if (ended) return;
        ended = true;
        reader.end(failure);
      };
      socket.on('data', (bytes) => reader.data(bytes));
      socket.on('drain', () => reader.drain());
      socket.on('end', end).on('close', end).resume();
      if (socket.destroyed) queueMicrotask(end);
    },
    write(bytes) {
      if (socket.writable) socket.write(bytes);
    },
    end: () => void socket.end(),
    destroy: () => void socket.destroy(),
    keepProcessAlive: (wanted) => void socket[wanted ? 'ref' : 'unref'](),
  };
}

/** Unix sockets where the addon does not load. They pass no descriptors. */
export const nodeSockets: LocalSockets = {
  async listen(path, accept) {
    const server = net.createServer({ allowHalfOpen: true }, (socket) =>
      accept(toLinkSocket(socket, 'local')),
    );
    // A cluster's workers must not share it.
    await once(server.listen({ path, exclusive: true }), 'listening');
    // A failed accept costs that one caller its connection, and is no fault of the listener.
    server.on('error', ignore);
    return {
      keepProcessAlive: (wanted) => void server[wanted ? 'ref' : 'unref'](),
      close: () => void server.close(),
    };
  },

  async connect(path) {
    const socket = net.connect({ path, allowHalfOpen: true });
    await once(socket, 'connect');
    return toLinkSocket(socket, 'local');
  },
};
