import { createHash } from 'node:crypto';
import { once } from 'node:events';
import net from 'node:net';
import { clearTimeout, setTimeout } from 'node:timers';
import { HawserError, type LinkAddress, toHawserError } from '@hawser/core/provider';
import { endsOf } from './hosts.js';
import {
  encodePreamble,
  findMismatch,
  isPreamble,
  PREAMBLE_BYTES,
  PROOF_BYTES,
  purposeOf,
} from './preamble.js';
import type { TcpSettings } from './settings.js';
import { ignore, readExactly, tune } from './sockets.js';
import { secureAccepted } from './tls.js';
import { Pairing } from './watch.js';

type Taker = (socket: net.Socket, watch?: net.Socket) => void;

/** A peer that may come back with more connections. */
export interface Guest {
  takeWatch(socket: net.Socket): void;
  takeCaller(socket: net.Socket): void;
  /** The listener has closed, and the peer must now come to this port. */
  onPort(port: number): void;
}

/**
 * One port, for control links and for the data connections that follow them. It stays bound for as
 * long as it has a taker for either.
 */
export class Listener {
  /** Resolves when the port is free again. */
  readonly unbound: Promise<void>;
  bound: net.AddressInfo | undefined = undefined;
  private readonly server = net.createServer({ allowHalfOpen: true }, (s) => this.admit(s));
  /** Callers that have yet to introduce themselves, oldest first. */
  private readonly strangers = new Set<net.Socket>();
  private readonly expected = new Map<string, Taker>();
  private readonly guests = new Map<string, { guest: Guest; signal: AbortSignal }>();
  /** Takes the guests, once this has closed. */
  private heir: { listener: Listener; port: Promise<number | undefined> } | undefined = undefined;
  private readonly pairing = new Pairing();
  private onUnbound = ignore;

  constructor(
    private readonly settings: TcpSettings,
    private takeControl?: Taker,
    private readonly refuse: (error: HawserError, caller: LinkAddress | undefined) => void = ignore,
  ) {
    this.unbound = new Promise((resolve) => (this.onUnbound = resolve));
    if (takeControl === undefined) this.server.unref();
  }

  get takesControl(): boolean {
    return this.takeControl !== undefined;
  }

  async bind(host: string | undefined, port: number): Promise<net.AddressInfo> {
    // A cluster's workers must not share it. The kernel lowers the backlog to its own limit.
    await once(this.server.listen({ host, port, exclusive: true, backlog: 65535 }), 'listening');
    // A failed accept costs that one caller its connection, and is no fault of the listener.
    this.server.on('error', (error) =>
      this.refuse(toHawserError(error, 'HAWSER_NO_RESOURCE', 'accept a caller'), undefined),
    );
    this.bound = this.server.address() as net.AddressInfo;
    return this.bound;
  }

  keepProcessAlive(wanted: boolean): void {
    if (wanted && this.takesControl) this.server.ref();
    else this.server.unref();
  }

  /** Hands over the first caller that shows this proof, unless the signal comes before. */
  expect(proof: Buffer, signal: AbortSignal, take: Taker): void {
    const key = digest(proof);
    const withdraw = (): void => {
      this.expected.delete(key);
      this.unbindIfIdle();
    };
    signal.addEventListener('abort', withdraw);
    this.expected.set(key, (socket) => {
      withdraw();
      take(socket);
    });
  }

  /** Hands over every caller that shows this ticket, until the signal aborts. */
  host(ticket: Buffer, signal: AbortSignal, guest: Guest): void {
    if (this.takesControl) this.lodge(digest(ticket), signal, guest);
    else this.passOn(digest(ticket), signal, guest);
  }

  /** Takes no more control links. */
  close(): void {
    this.takeControl = undefined;
    this.server.unref();
    for (const [key, { guest, signal }] of this.guests) this.passOn(key, signal, guest);
    this.guests.clear();
    this.unbindIfIdle();
  }

  private lodge(key: string, signal: AbortSignal, guest: Guest): void {
    this.guests.set(key, { guest, signal });
    signal.addEventListener('abort', () => {
      this.guests.delete(key);
      this.unbindIfIdle();
    });
  }

  /** This port must be free for another listener, so guests go to a new one. NAT would not forward that. */
  private passOn(key: string, signal: AbortSignal, guest: Guest): void {
    const { advertisedHost, advertisedPort } = this.settings;
    if ((advertisedHost ?? advertisedPort) !== undefined) return;
    if (this.heir === undefined || this.heir.listener.guests.size === 0) {
      const listener = new Listener(this.settings, undefined, this.refuse);
      const port = listener.bind(this.bound!.address, 0).then(
        ({ port }) => {
          listener.unbindIfIdle();
          return port;
        },
        () => undefined,
      );
      this.heir = { listener, port };
    }
    this.heir.listener.lodge(key, signal, guest);
    void this.heir.port.then((port) => port && guest.onPort(port));
  }

  private unbindIfIdle(): void {
    if (this.takesControl || this.expected.size + this.guests.size > 0 || !this.server.listening)
      return;
    this.server.close();
    for (const socket of this.strangers) socket.destroy();
    this.onUnbound();
  }

  private admit(socket: net.Socket): void {
    // Dropping the newest instead would let idle strangers lock everyone out.
    const [oldest] = this.strangers;
    if (oldest !== undefined && this.strangers.size >= this.settings.maxHandshakes) {
      this.drop(oldest, 'HAWSER_NO_RESOURCE', 'before tcp.maxHandshakes others came');
    }
    this.strangers.add(socket.on('error', ignore).unref());
    const caller = endsOf(socket).remote;
    const expire = (): void => this.drop(socket, 'HAWSER_TIMEOUT', 'within tcp.handshakeTimeout');
    const timer = setTimeout(expire, this.settings.handshakeTimeout).unref();
    void this.introduce(socket)
      .catch((error: unknown) => {
        // Anything else is a caller that hung up, as a health check does.
        if (error instanceof HawserError) this.refuse(error, caller);
        return undefined;
      })
      .then((handOver) => {
        clearTimeout(timer);
        this.strangers.delete(socket);
        if (socket.destroyed || !handOver?.()) socket.destroy();
      });
  }

  private drop(socket: net.Socket, code: HawserError['code'], when: string): void {
    const error = new HawserError(code, `The caller did not introduce itself ${when}.`);
    this.refuse(error, endsOf(socket).remote);
    this.strangers.delete(socket.destroy());
  }

  /** Gives the function that passes the caller to its taker, and says whether it has one. */
  private async introduce(raw: net.Socket): Promise<(() => boolean) | undefined> {
    const { keys } = this.settings;
    const tls = keys !== undefined;
    tune(raw, this.settings);
    const preamble = await readExactly(raw, PREAMBLE_BYTES);
    const purpose = purposeOf(preamble);
    if (!isPreamble(preamble))
      throw new HawserError('HAWSER_PROTOCOL', 'The caller is not Hawser.');
    const forGuest = purpose === 'watch' && this.guests.size > 0;
    if (purpose !== 'data' && !forGuest && !this.takesControl) return undefined;
    const answered = purpose !== 'watch';
    if (answered) raw.write(encodePreamble({ purpose, tls }));
    const mismatch = findMismatch(preamble, tls, 'The caller');
    if (mismatch) throw mismatch;

    const socket = tls && answered ? await secureAccepted(raw, keys()) : raw;
    const key = purpose === 'control' ? '' : digest(await readExactly(socket, PROOF_BYTES));
    if (purpose !== 'watched' && this.guests.has(key)) {
      return () => {
        const guest = this.guests.get(key)?.guest;
        guest?.[purpose === 'watch' ? 'takeWatch' : 'takeCaller'](socket);
        return guest !== undefined;
      };
    }
    let watch: net.Socket | undefined;
    if (purpose === 'watch' || purpose === 'watched') {
      const end = purpose === 'watch' ? 'watch' : 'control';
      const other = await this.pairing.meet(end, key, socket);
      if (other === undefined) return undefined;
      if (end === 'watch') return () => true;
      watch = other;
    }
    return () => {
      const take = purpose === 'data' ? this.expected.get(key) : this.takeControl;
      if (take === undefined && purpose === 'data') {
        const error = new HawserError('HAWSER_ACCESS_DENIED', "The caller's proof is no peer's.");
        this.refuse(error, endsOf(socket).remote);
      }
      if (take === undefined) watch?.destroy();
      take?.(socket, watch);
      return take !== undefined;
    };
  }
}

// Looking up a hash keeps the time that a lookup takes from telling anything about a proof.
function digest(proof: Buffer): string {
  return createHash('sha256').update(proof).digest('hex');
}
