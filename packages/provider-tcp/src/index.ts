import { defineProvider, HawserError, tokens } from '@hawser/core/provider';
import { hasAddon, isNode } from '@hawser/native';
import { findKeys } from './keys.js';
import { TcpNetwork } from './network.js';
import { TcpProvider } from './provider.js';
import { settings } from './settings.js';

/** The transport over TCP, and control links between hosts. It works without the addon too. */
export default defineProvider({
  name: 'tcp',
  settings,
  register(container, given) {
    const values = { ...given, keys: findKeys(given), native: isNode && hasAddon() };
    if (values.keys !== undefined && !isNode) {
      const message =
        "Hawser's TLS uses pre-shared keys, which Bun and Deno lack. Run this on Node.";
      throw new HawserError('HAWSER_UNSUPPORTED', message);
    }
    const network = new TcpNetwork(values);
    container.register(tokens.network, { useValue: network });
    container.register(tokens.provider, {
      useFactory: (parts) =>
        new TcpProvider(values, network, {
          progress: parts.resolve(tokens.progress),
          platform: parts.isRegistered(tokens.platform, true)
            ? parts.resolve(tokens.platform)
            : undefined,
        }),
    });
  },
});
