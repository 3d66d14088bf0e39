import { defineProvider, HawserError, type Provider, tokens } from '@hawser/core/provider';
import { chooseAddresses, localAddresses } from './hosts.js';
import { TcpIface } from './iface.js';
import { TcpNetwork } from './network.js';
import { settings } from './settings.js';

/** The transport over TCP, and control links between hosts. It needs no addon. */
export default defineProvider({
  name: 'tcp',
  settings,
  register(container, values) {
    if (values.tlsKey === '') {
      throw new HawserError('HAWSER_CONFIG', 'tcp.tlsKey is empty. Give a key, or leave it out.');
    }
    const network = new TcpNetwork(values);
    const provider: Provider = {
      devices: () =>
        chooseAddresses(localAddresses(), values.interfaces).map(({ name, address }) => ({
          name,
          description: address,
        })),
      open: () => new TcpIface(network, container.resolve(tokens.progress), values),
    };
    container.register(tokens.network, { useValue: network });
    container.register(tokens.provider, { useValue: provider });
  },
});
