// A transport between contexts of one process, whose puts and gets end only when they are told to.
import { defineProvider, tokens } from 'hawser/provider';

/** `state.finish` ends what has started. Closing an endpoint fails it. */
export function stuckProvider() {
  const started = [];
  const state = { started, finish: () => started.splice(0).forEach(({ resolve }) => resolve()) };
  const start = () => new Promise((resolve, reject) => started.push({ resolve, reject }));
  const close = (reason) => started.splice(0).forEach(({ reject }) => reject(reason));
  const iface = {
    capabilities: { transfers: { local: ['host'] } },
    cost: { latency: 0.01, bandwidth: 1e6 },
    domain: { kinds: ['host'], pack: () => ({}), unpack: () => ({ release() {} }) },
    createEndpoint: () => ({ put: start, get: start, close }),
  };
  const provider = { devices: () => [], open: () => iface };
  const definition = defineProvider({
    name: 'stuck',
    register: (container) => container.register(tokens.provider, { useValue: provider }),
  });
  return { state, options: { providers: [definition], transports: 'stuck,tcp' } };
}
