import type {
  Capabilities,
  Cost,
  DeviceAllocation,
  Endpoint,
  Iface,
  MemoryKind,
  PeerLink,
  Thresholds,
} from '@hawser/core/provider';
import { FabricEndpoint } from './endpoint.js';
import { FabricDomain } from './memory-domain.js';
import type { Session } from './session.js';

export class FabricIface implements Iface {
  readonly capabilities: Capabilities;
  readonly cost: Cost;
  readonly domain: FabricDomain;

  constructor(private readonly session: Session) {
    this.cost = session.profile.cost;
    this.domain = new FabricDomain(session.profile.memory.kinds, session.kinds);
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
    const { profile, kinds, eagerBytes } = this.session;
    const others = profile.memory.thresholds(kind, kinds.direct.includes(kind), eagerBytes);
    return { maxEager: eagerBytes, ...others };
  }

  meetKind(kind: MemoryKind, first: DeviceAllocation): void {
    this.session.kinds.meet(kind, first);
  }

  createEndpoint(link: PeerLink): Endpoint {
    const { station, fallbacks } = this.session;
    const endpoint = new FabricEndpoint(station, link, (error) =>
      fallbacks.report('through all of its NICs', error),
    );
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
