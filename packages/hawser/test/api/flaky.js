// A transport between contexts of one process, whose keys stop serving after some pieces.
import { setTimeout as sleep } from 'node:timers/promises';
import { defineProvider, HawserError, tokens } from 'hawser/provider';

const LATE_MS = 30;

export function flakyProvider({ serves = 0, failure = 'HAWSER_UNREACHABLE' } = {}) {
  const allocations = [];
  const travelling = [];
  const state = { tries: 0, released: 0, fallbacks: undefined };

  function read(allocation, { sourceOffset, pieceBytes }) {
    if (state.tries++ < serves) return allocation.openView(sourceOffset, pieceBytes).slice();
    throw new HawserError(failure, 'The cable is out.');
  }
  const write = (allocation, { targetOffset }, bytes) =>
    allocation.openView(targetOffset, bytes.length).set(bytes);

  const endpoint = {
    put({ allocation }, source, plan) {
      const bytes = read(source, plan);
      travelling.push(sleep(LATE_MS).then(() => write(allocation, plan, bytes)));
      return 'done';
    },
    get: async (target, { allocation }, plan) => write(target, plan, read(allocation, plan)),
    flush: async () => void (await Promise.all(travelling)),
    close() {},
  };
  const iface = {
    capabilities: { transfers: { local: ['host'] } },
    cost: { latency: 0.01, bandwidth: 1e6 },
    domain: {
      kinds: ['host'],
      pack: (allocation) => ({ details: allocations.push(allocation) - 1 }),
      unpack: ({ details }) => ({
        allocation: allocations[details],
        release: () => state.released++,
      }),
    },
    createEndpoint: () => endpoint,
  };
  const definition = defineProvider({
    name: 'flaky',
    register(container) {
      container.register(tokens.provider, {
        useFactory(parts) {
          state.fallbacks ??= parts.resolve(tokens.fallbacks);
          return { devices: () => [], open: () => iface };
        },
      });
    },
  });
  return { state, options: { providers: [definition], transports: 'flaky,tcp' }, travelling };
}
