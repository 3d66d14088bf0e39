import {
  type Endpoint,
  HawserError,
  type Iface,
  type PeerLink,
  type Thresholds,
} from '@hawser/core/provider';
import { CudaEndpoint } from './endpoint.js';
import { CudaDomain } from './memory-domain.js';
import type { Session } from './session.js';

/** It carries no packets, and loads nothing until CUDA memory is attached. */
export class CudaIface implements Iface {
  readonly capabilities = { transfers: { local: ['cuda'], pages: true } };
  readonly cost = { latency: 10, bandwidth: 1_000_000 };
  readonly domain: CudaDomain;

  constructor(private readonly session: Session) {
    this.domain = new CudaDomain(session);
  }

  thresholds(): Partial<Thresholds> {
    return { minRead: this.session.settings.minMessage };
  }

  createEndpoint(link: PeerLink): Endpoint {
    if (link.socket.locality === 'local') {
      return new CudaEndpoint(this.session.copies, this.domain.join(link));
    }
    throw new HawserError(
      'HAWSER_UNSUPPORTED',
      'The peer is not reached over a Unix socket, so it is taken to be on another host.',
    );
  }

  counters(): Record<string, number> {
    return {
      ...this.session.copies.counters,
      ...this.session.pins.counters,
      ...this.domain.counters,
    };
  }
}
