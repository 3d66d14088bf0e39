import net from 'node:net';
import {
  HawserError,
  type LinkSocket,
  type Network,
  toHawserError,
  toLinkSocket,
} from '@hawser/core/provider';
import { describe, dial, type Place, withEitherKey } from './dial.js';
import { chooseAddresses, endsOf, fewAddresses, interfaceOf, localAddresses } from './hosts.js';
import { writeAllNow } from './handle.js';
import { Listener } from './listener.js';
import type { TcpSettings } from './settings.js';
import { dialWatch } from './watch.js';

/** How a control link came about. `place` is the listening end, as this side sees it. */
export interface Origin {
  readonly place: Place;
  /** Present on the side that accepted it. */
  readonly listener?: Listener;
}

/** A port, or the first free one from there to `last`. */
interface Ports {
  readonly host?: string;
  readonly port: number;
  readonly last?: number;
}

const remedies: Partial<Record<string, string>> = {
  EADDRINUSE: 'the port is taken. Choose another, or 0 for any free one',
  ENOTFOUND: 'that name is unknown. Give a name or an address of this host',
  EACCES: 'the port needs privileges. Choose one from 1024 up',
  EADDRNOTAVAIL: "the address is not this host's. Behind NAT, put it in tcp.advertisedHost instead",
};

async function bindFirstFree(
  listener: Listener,
  host: string | undefined,
  first: number,
  last: number,
): Promise<net.AddressInfo> {
  for (let port = first; ; port++) {
    try {
      return await listener.bind(host, port);
    } catch (error) {
      if (port >= last || (error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
    }
  }
}

/** Control links between hosts. */
export class TcpNetwork implements Network {
  readonly listenAtOpen: Ports | undefined;
  private readonly origins = new WeakMap<LinkSocket, Origin>();
  /** By port, the closed listeners that still wait for a data connection. */
  private readonly lingering = new Map<number, Promise<unknown>>();

  constructor(private readonly settings: TcpSettings) {
    const { host, port } = settings;
    const [first, last] = typeof port === 'object' ? port : [port ?? 0];
    this.listenAtOpen =
      (host ?? port) === undefined ? undefined : { host, port: first, ...(last && { last }) };
  }

  get encrypted(): boolean {
    return this.settings.keys !== undefined;
  }

  originOf(socket: LinkSocket): Origin | undefined {
    return this.origins.get(socket);
  }

  async listen(
    { host, port, last = port }: Ports,
    accept: (socket: LinkSocket) => void,
    refuse?: Parameters<Network['listen']>[2],
  ): ReturnType<Network['listen']> {
    const listener: Listener = new Listener(
      this.settings,
      (socket) => {
        const place = { host: socket.localAddress ?? '', port: socket.localPort ?? 0 };
        accept(this.toLink(socket.ref(), { place, listener }));
      },
      refuse,
    );
    try {
      await this.lingering.get(port);
      const bound = await bindFirstFree(listener, host === '*' ? undefined : host, port, last);
      return {
        port: bound.port,
        hosts: this.hostsOf(bound.address),
        advertisedPort: this.settings.advertisedPort ?? bound.port,
        keepProcessAlive: (wanted) => listener.keepProcessAlive(wanted),
        close: () => this.retire(listener, bound.port),
      };
    } catch (cause) {
      listener.close();
      const doing = `listen on ${describe({ host: host ?? '*', port })}${last > port ? `-${last}` : ''}`;
      const { code = '' } = cause as NodeJS.ErrnoException;
      const full = code === 'EADDRINUSE' && (last > port || port === 0);
      const range = port === 0 ? "'net.ipv4.ip_local_port_range'" : 'tcp.port';
      const remedy = full ? `every port is taken. Widen ${range}` : remedies[code];
      if (remedy === undefined) throw toHawserError(cause, 'HAWSER_INVALID_ARGUMENT', doing);
      const ours = code === 'EADDRINUSE' ? 'HAWSER_NO_RESOURCE' : 'HAWSER_INVALID_ARGUMENT';
      throw new HawserError(ours, `Could not ${doing}: ${remedy}.`, { cause });
    }
  }

  async connect(host: string, port: number, signal: AbortSignal): Promise<LinkSocket> {
    const { socket, key } = await withEitherKey(this.settings.keys?.(), (key) =>
      dial(new net.Socket(), { host, port, key }, 'watched', this.settings, signal),
    );
    // Not the name, which may resolve to another host the next time.
    const place = { host: socket.remoteAddress ?? host, port, key };
    await dialWatch(socket, place, this.settings, signal);
    return this.toLink(socket, { place });
  }

  private toLink(socket: net.Socket, origin: Origin): LinkSocket {
    const ends = endsOf(socket);
    let name: string | undefined;
    const addresses = {
      ...ends,
      // Listing the interfaces is too slow to do for every peer.
      get interface() {
        return (name ??= interfaceOf(ends.local.host));
      },
      tls: this.settings.keys !== undefined,
    };
    const writeNow = (parts: readonly Uint8Array[]): number => writeAllNow(socket, parts);
    const link = Object.assign(toLinkSocket(socket, 'remote'), { addresses, writeNow });
    this.origins.set(link, origin);
    return link;
  }

  private retire(listener: Listener, port: number): void {
    listener.close();
    this.lingering.set(
      port,
      listener.unbound.then(() => this.lingering.delete(port)),
    );
  }

  private hostsOf(bound: string): string[] {
    const { advertisedHost, interfaces } = this.settings;
    if (advertisedHost !== undefined) return [advertisedHost];
    if (bound !== '::' && bound !== '0.0.0.0') return [bound];
    const served = localAddresses().filter(({ address }) => bound === '::' || net.isIPv4(address));
    return fewAddresses(chooseAddresses(served, interfaces)).map(({ address }) => address);
  }
}
