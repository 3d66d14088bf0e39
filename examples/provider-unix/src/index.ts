import { defineProvider, HawserError, type Iface, tokens } from 'hawser/provider';
import { UnixEndpoint } from './endpoint.js';
import { MAX_PACKET_BYTES } from './frames.js';

export default defineProvider({
  name: 'unix',
  contract: 1,
  settings: {
    directory: {
      type: 'string',
      default: '/tmp',
      help: 'Where the sockets are made. Both peers must see it under this path.',
    },
  },
  register(container, { directory }) {
    const iface: Iface = {
      capabilities: { packets: { maxBytes: MAX_PACKET_BYTES } },
      cost: { latency: 10, bandwidth: 1500 },
      createEndpoint(link) {
        if (link.socket.locality === 'local') return new UnixEndpoint(link, directory);
        throw new HawserError('HAWSER_UNSUPPORTED', 'The peer is on another host.');
      },
    };
    container.register(tokens.provider, {
      useValue: { devices: () => [{ name: directory }], open: () => iface },
    });
  },
});
