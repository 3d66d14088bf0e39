import {
  type Endpoint,
  HawserError,
  type Iface,
  type PeerLink,
  type Thresholds,
  toHawserError,
} from '@hawser/core/provider';
import { Buffers } from './buffers.js';
import { TcpEndpoint } from './endpoint.js';
import { MAX_PACKET_BYTES } from './frame.js';
import type { Runtime } from './inlet.js';
import type { TcpNetwork } from './network.js';
import type { TcpSettings } from './settings.js';

/** Offers packets only: core builds every other operation on them. */
export class TcpIface implements Iface {
  readonly capabilities = { packets: { maxBytes: MAX_PACKET_BYTES } };
  readonly cost = { latency: 10, bandwidth: 3000 };
  private readonly buffers = new Buffers();

  constructor(
    private readonly network: TcpNetwork,
    private readonly runtime: Runtime,
    private readonly settings: TcpSettings,
  ) {}

  /** In a sweep, long messages had about the bandwidth of single packets from here on. */
  thresholds(): Partial<Thresholds> {
    return { maxEager: 256 << 10 };
  }

  async createEndpoint(link: PeerLink): Promise<Endpoint> {
    const origin = this.network.originOf(link.socket);
    if (origin === undefined && link.socket.locality !== 'local') {
      throw new HawserError(
        'HAWSER_UNREACHABLE',
        "The peer's control link was made by another provider, so its TCP address is unknown.",
      );
    }
    const endpoint = new TcpEndpoint(link, this.buffers, this.runtime, this.settings);
    try {
      await endpoint.prepare(origin);
      return endpoint;
    } catch (error) {
      endpoint.close();
      throw toHawserError(error, 'HAWSER_UNREACHABLE', 'listen for a TCP data connection');
    }
  }
}
