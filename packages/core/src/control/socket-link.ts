import { createHmac } from 'node:crypto';
import type { SocketLink } from '../provider/extensions.js';
import type { ControlLink } from './link.js';

/** All that the maker of a link's socket sees of the connection. */
export function socketLinkFor(link: ControlLink): SocketLink {
  const { proven, calls, services } = link;
  return {
    // No transport's name has a space.
    secret: createHmac('sha256', proven.secret).update('the socket').digest(),
    notify: (details) => calls.notify('socket', details),
    listen: (hear) =>
      calls.handle('socket', (details) => {
        hear(details);
        return undefined;
      }),
    setback: (transport, reason) =>
      services.downgrades.reportSetback(transport, reason, link.label),
  };
}
