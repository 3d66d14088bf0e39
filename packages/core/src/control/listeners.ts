import { randomBytes } from 'node:crypto';
import { HawserError, toHawserError } from '../errors.js';
import { printOnly } from '../observe/appearance.js';
import type { LinkServer } from '../provider/platform.js';
import { ID_BYTES, type Services } from '../services.js';
import { type Address, encodeAddress, localPath } from './credentials.js';
import type { Lobby } from './lobby.js';
import type { MeetingPlace } from './meeting-place.js';
import { listenAtPath } from './socket-file.js';

/** An address with more would be too long to be read back. */
const MAX_HOSTS = 128;

/** A meeting place that survives restarts. */
export interface Listener extends AsyncDisposable {
  /** For `connect`. It holds the secret, and serves whichever context listens here with that secret. */
  readonly address: string;
  /** The port that was bound, or `undefined` for a path. */
  readonly port: number | undefined;
  /** Peers that have connected stay connected. */
  close(): Promise<void>;
}

interface ListeningSocket extends Address {
  readonly server: LinkServer;
  readonly port?: number;
  /**
   * Set for a socket that the application did not ask for, which does not keep the process alive.
   */
  readonly quiet: boolean;
}

/** Every socket at which a context can be reached. */
export class Listeners {
  private readonly secret = randomBytes(ID_BYTES);
  private readonly sockets = new Set<ListeningSocket>();
  private local: LinkServer | undefined = undefined;
  private keepsAlive = true;
  private closed = false;

  constructor(
    private readonly services: Services,
    private readonly lobby: Lobby,
  ) {}

  get address(): string {
    const ports = [...this.sockets].filter(({ hosts }) => hosts.length > 0);
    const share = Math.ceil(MAX_HOSTS / ports.length);
    const hosts = ports.flatMap((listening) => listening.hosts.slice(0, share)).slice(0, MAX_HOSTS);
    return encodeAddress({ secret: this.secret, incarnation: this.services.incarnation, hosts });
  }

  async start(): Promise<void> {
    const { sockets, incarnation, network } = this.services;
    // A local caller that came by a port redials here with that port's secret. A path's secret may
    // be empty, so it is not accepted.
    const secrets = (): Buffer[] => [
      this.secret,
      ...[...this.sockets].filter(({ path }) => !path).map(({ secret }) => secret),
    ];
    this.local = await sockets.listen(localPath(incarnation), (socket) =>
      this.lobby.enter(socket, secrets),
    );
    this.local.keepProcessAlive(false);
    if (network?.listenAtOpen !== undefined)
      await this.listen(network.listenAtOpen, undefined, true);
  }

  async listen(place: MeetingPlace, secret: Buffer | undefined, quiet = false): Promise<Listener> {
    const listening = await this.openSocket(place, secret, quiet).catch((error: unknown) => {
      const busy = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
      throw toHawserError(
        error,
        busy ? 'HAWSER_NO_RESOURCE' : 'HAWSER_INVALID_ARGUMENT',
        'listen there',
      );
    });
    const close = (): Promise<void> => {
      if (this.sockets.delete(listening)) listening.server.close();
      return Promise.resolve();
    };
    this.sockets.add(listening);
    if (this.closed) {
      await close();
      throw new HawserError('HAWSER_CLOSED', 'The context was closed.');
    }
    listening.server.keepProcessAlive(this.keepsAlive && !quiet);
    const address = encodeAddress({
      secret: listening.secret,
      path: listening.path,
      hosts: listening.hosts,
    });
    const listener = { address, port: listening.port, close, [Symbol.asyncDispose]: close };
    // A program may hand a listener to its peer as JSON, so only printing hides the address.
    return printOnly(listener, 'Listener', ['port']);
  }

  /** Keeps the process alive while a call waits for a peer to connect. */
  setWaiting(waiting: boolean): void {
    this.local?.keepProcessAlive(waiting);
  }

  keepProcessAlive(wanted: boolean): void {
    this.keepsAlive = wanted;
    for (const { server, quiet } of this.sockets) server.keepProcessAlive(wanted && !quiet);
  }

  close(): void {
    this.closed = true;
    this.local?.close();
    this.local = undefined;
    for (const { server } of this.sockets) server.close();
    this.sockets.clear();
  }

  private async openSocket(
    place: MeetingPlace,
    given: Buffer | undefined,
    quiet: boolean,
  ): Promise<ListeningSocket> {
    const { sockets, network } = this.services;
    // With no secret, a socket file's permissions are the guard. A port has none, so it gets one.
    const secret = given ?? ('path' in place ? Buffer.alloc(0) : randomBytes(ID_BYTES));
    // The context's own address names its ports, but no path.
    const secrets = 'path' in place ? [secret] : [secret, this.secret];
    const accept: Parameters<typeof sockets.listen>[1] = (socket) =>
      this.lobby.enter(socket, () => secrets);
    if ('path' in place) {
      const server = await listenAtPath(sockets, place.path, given === undefined, accept);
      return { server, secret, path: place.path, hosts: [], quiet };
    }
    if (network === undefined) {
      throw new HawserError('HAWSER_UNSUPPORTED', 'No provider in this context listens on ports.');
    }
    const server = await network.listen(place, accept, this.services.refusals.report);
    const hosts = server.hosts
      .slice(0, MAX_HOSTS)
      .map((host) => [host, server.advertisedPort] as const);
    return { server, secret, port: server.port, hosts, quiet };
  }
}
