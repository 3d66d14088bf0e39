import type {
  Capabilities,
  DeviceAllocation,
  Endpoint,
  Iface,
  MemoryKind,
  PeerLink,
  Thresholds,
} from '@hawser/core/provider';
import { EfaEndpoint } from './endpoint.js';
import { EfaDomain } from './memory-domain.js';
import type { Session } from './session.js';

export class EfaIface implements Iface {
  readonly capabilities: Capabilities;
  /** Unmeasured: what a 100 Gb/s NIC carries, and the latency that TCP declares, since they share a wire. */
  readonly cost = { latency: 10, bandwidth: 11_000 };
  readonly domain: EfaDomain;

  constructor(private readonly session: Session) {
    this.domain = new EfaDomain(session.kinds);
    this.capabilities = {
      packets: {
        polled: true,
        get maxBytes() {
          return session.eagerBytes;
        },
      },
      transfers: { local: session.kinds.direct, pages: true },
    };
  }

  thresholds(kind: string): Thresholds {
    const { runtSize, maxMediumSize, minReadSize } = this.session.kinds.thresholds(kind);
    return {
      maxEager: this.session.eagerBytes,
      maxMedium: maxMediumSize,
      minRead: minReadSize,
      runt: runtSize,
    };
  }

  meetKind(kind: MemoryKind, first: DeviceAllocation): void {
    this.session.kinds.meet(kind, first);
  }

  createEndpoint(link: PeerLink): Endpoint {
    const endpoint = new EfaEndpoint(this.session.station, link);
    this.domain.endpoints.set(link, endpoint);
    return endpoint;
  }

  counters(): Record<string, number> {
    return { ...this.session.opened?.cache.counters };
  }

  close(): void {
    this.session.close();
  }
}
