import { randomBytes } from 'node:crypto';
import net from 'node:net';
import { HawserError, type LinkSocket, type Network, toHawserError } from '@hawser/core/provider';
import { AcceptedBond } from './bond/accepted.js';
import type { Bond } from './bond/bond.js';
import { DialledBond } from './bond/dialled.js';
import type { Strand } from './bond/strand.js';
import { ControlSocket } from './control-socket.js';
import { describe, greet, type Place, reach, withEitherKey } from './dial.js';
import { chooseAddresses, fewAddresses, localAddresses } from './hosts.js';
import { Listener } from './listener.js';
import { PROOF_BYTES } from './preamble.js';
import type { TcpSettings } from './settings.js';
import { ignore } from './sockets.js';

/** How a control link came about. `place` is the listening end, as this side sees it. */
export interface Origin {
  readonly place: Place;
  /** Present on the side that accepted it. */
  readonly listener?: Listener;
  readonly bond: Bond;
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

  get tls(): boolean {
    return this.settings.keys !== undefined;
  }

  originOf(socket: LinkSocket): Origin | undefined {
    return this.origins.get(socket);
  }

  async listen(
    { host, port, last = port }: Ports,
    accept: (socket: LinkSocket) => void,
    onRefused?: Parameters<Network['listen']>[2],
  ): ReturnType<Network['listen']> {
    const listener: Listener = new Listener(
      this.settings,
      (socket, watch) => {
        const place = { host: socket.localAddress ?? '', port: socket.localPort ?? 0 };
        const makeBond = (control: Strand): Bond =>
          new AcceptedBond(control, watch, listener, this.settings);
        accept(this.toLink(socket, { place, listener }, makeBond));
      },
      onRefused,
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

  /** Both connections start with the same random ticket, by which the listener pairs them. */
  async connect(host: string, port: number, signal: AbortSignal): Promise<LinkSocket> {
    const { settings } = this;
    const { handshakeTimeout } = settings;
    const opening = randomBytes(PROOF_BYTES);
    let watch!: net.Socket;
    let place!: Place;
    const { socket } = await withEitherKey(settings.keys?.(), async (key) => {
      const raw = new net.Socket();
      await reach(raw, { host, port }, handshakeTimeout, settings, signal);
      // Not the name, which may resolve to another host the next time.
      place = { host: raw.remoteAddress ?? host, port, key };
      watch = new net.Socket({ allowHalfOpen: true });
      const reached = reach(watch, place, handshakeTimeout, settings, signal);
      reached.catch(ignore);
      try {
        const control = await greet(
          raw,
          { host, port, key },
          { purpose: 'watched', opening },
          settings,
          signal,
        );
        await reached;
        await greet(watch, place, { purpose: 'watch', opening }, settings, signal);
        return control;
      } catch (error) {
        for (const each of [raw, watch]) each.destroy();
        throw error;
      }
    });
    return this.toLink(
      socket,
      { place },
      (control) => new DialledBond(control, watch, place, settings),
    );
  }

  private toLink(
    socket: net.Socket,
    origin: Omit<Origin, 'bond'>,
    makeBond: (control: Strand) => Bond,
  ): LinkSocket {
    const link = new ControlSocket(socket, this.settings.keys !== undefined, makeBond);
    this.origins.set(link, { ...origin, bond: link.bond });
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
