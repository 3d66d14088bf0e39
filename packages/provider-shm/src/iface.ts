import {
  type Capabilities,
  type Endpoint,
  HawserError,
  type Iface,
  type PeerLink,
  type Progress,
  type Thresholds,
} from '@hawser/core/provider';
import { ShmEndpoint } from './endpoint.js';
import { ShmDomain } from './memory-domain.js';
import { maxPacketBytes, ringBytes } from './ring.js';
import type { ShmSettings } from './settings.js';

export class ShmIface implements Iface {
  readonly capabilities: Capabilities;
  readonly cost = { latency: 0.2, bandwidth: 12_000 };
  readonly domain: ShmDomain;
  private readonly ringBytes: number;

  constructor(
    settings: ShmSettings,
    private readonly progress: Progress,
  ) {
    this.ringBytes = ringBytes(settings.ringSize);
    this.domain = new ShmDomain(settings.crossMemoryAttach);
    this.capabilities = {
      packets: { maxBytes: maxPacketBytes(this.ringBytes), immediate: true },
      transfers: { local: ['host'], maps: true },
    };
  }

  /**
   * As measured, one packet beat several at every size, and reading a region caught up at 256 KiB.
   */
  thresholds(kind: string): Partial<Thresholds> {
    return kind === 'host' ? { maxEager: 256 << 10, minRead: 256 << 10 } : {};
  }

  createEndpoint(link: PeerLink): Endpoint {
    const { locality, passesDescriptors } = link.socket;
    if (passesDescriptors) return new ShmEndpoint(link, this.progress, this.ringBytes);
    const reason =
      locality === 'remote'
        ? 'The peer is not reached over a Unix socket'
        : 'This link passes no descriptors';
    throw new HawserError(
      'HAWSER_UNSUPPORTED',
      `${reason}. Containers on one host can share a folder, and meet at a path in it.`,
    );
  }
}
