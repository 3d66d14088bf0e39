import {
  type Endpoint,
  HawserError,
  type Iface,
  type PeerLink,
  type Thresholds,
} from '@hawser/core/provider';
import type { Copies } from './copies.js';
import { CudaEndpoint } from './endpoint.js';
import { CudaDomain } from './memory-domain.js';

/** It carries no packets, and loads nothing until CUDA memory is attached. */
export class CudaIface implements Iface {
  readonly capabilities = { transfers: { local: ['cuda'], pages: true } };
  readonly cost = { latency: 10, bandwidth: 1_000_000 };
  readonly domain = new CudaDomain();

  constructor(private readonly copies: Copies) {}

  thresholds(): Partial<Thresholds> {
    return { minRead: 32 << 10 };
  }

  createEndpoint({ socket }: PeerLink): Endpoint {
    if (socket.locality === 'local') return new CudaEndpoint(this.copies);
    throw new HawserError(
      'HAWSER_UNSUPPORTED',
      'The peer is not reached over a Unix socket, so it is taken to be on another host.',
    );
  }

  counters(): Record<string, number> {
    return { ...this.copies.counters, ...this.domain.cache.counters };
  }
}
