import { availableParallelism } from 'node:os';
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
import type { Shared } from './frame-stream.js';
import type { Runtime } from './inlet.js';
import type { TcpNetwork } from './network.js';
import { Threads } from './rails/threads.js';
import type { TcpSettings } from './settings.js';

/** Offers packets, on which core builds every other operation, and threads to serve some of those. */
export class TcpIface implements Iface {
  readonly capabilities = { packets: { maxBytes: MAX_PACKET_BYTES } };
  readonly cost = { latency: 10, bandwidth: 3000 };
  private readonly shared: Shared;
  private readonly threads: Threads;

  constructor(
    private readonly network: TcpNetwork,
    runtime: Runtime,
    private readonly settings: TcpSettings,
  ) {
    this.shared = { ...runtime, buffers: new Buffers() };
    // Node keeps a TLS session to the thread that made it.
    const possible = runtime.platform !== undefined && settings.native && !settings.keys;
    const usual = Math.min(8, Math.max(1, availableParallelism() >> 1));
    this.threads = new Threads(possible ? (settings.threads ?? usual) : 0, runtime.progress);
  }

  counters(): Record<string, number> {
    return this.threads.counters;
  }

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
    const endpoint = new TcpEndpoint(link, origin, this.shared, this.threads, this.settings);
    try {
      await endpoint.prepare();
      return endpoint;
    } catch (error) {
      endpoint.close();
      throw toHawserError(error, 'HAWSER_UNREACHABLE', 'listen for a TCP data connection');
    }
  }
}
