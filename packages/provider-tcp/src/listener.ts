import { createHash } from 'node:crypto';
import { once } from 'node:events';
import net from 'node:net';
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

type Taker = (socket: net.Socket) => void;

/**
 * One port, for control links and for the data connections that follow them. It stays bound for as
 * long as it has a taker for either.
 */
export class Listener {
  /** Resolves when the port is free again. */
  readonly unbound: Promise<void>;
  private readonly server = net.createServer({ allowHalfOpen: true }, (s) => this.admit(s));
  /** Callers that have yet to introduce themselves, oldest first. */
  private readonly strangers = new Set<net.Socket>();
  private readonly expected = new Map<string, Taker>();
  private readonly pairing = new Pairing();
  private onUnbound = ignore;

  constructor(
    private readonly settings: TcpSettings,
    private takeControl?: Taker,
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
    this.server.on('error', ignore);
    return this.server.address() as net.AddressInfo;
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

  /** Takes no more control links. */
  close(): void {
    this.takeControl = undefined;
    this.server.unref();
    this.unbindIfIdle();
  }

  private unbindIfIdle(): void {
    if (this.takesControl || this.expected.size > 0 || !this.server.listening) return;
    this.server.close();
    for (const socket of this.strangers) socket.destroy();
    this.onUnbound();
  }

  private admit(socket: net.Socket): void {
    // Dropping the newest instead would let idle strangers lock everyone out.
    const [oldest] = this.strangers;
    if (oldest !== undefined && this.strangers.size >= this.settings.maxHandshakes) {
      this.strangers.delete(oldest.destroy());
    }
    this.strangers.add(socket.on('error', ignore).unref());
    const timer = setTimeout(() => socket.destroy(), this.settings.handshakeTimeout).unref();
    void this.introduce(socket)
      .catch(() => undefined)
      .then((handOver) => {
        clearTimeout(timer);
        this.strangers.delete(socket);
        if (socket.destroyed || !handOver?.()) socket.destroy();
      });
  }

  /** Gives the function that passes the caller to its taker, and says whether it has one. */
  private async introduce(raw: net.Socket): Promise<(() => boolean) | undefined> {
    const { tlsKey } = this.settings;
    const tls = tlsKey !== undefined;
    tune(raw, this.settings);
    const preamble = await readExactly(raw, PREAMBLE_BYTES);
    const purpose = purposeOf(preamble);
    if (!isPreamble(preamble) || (purpose !== 'data' && !this.takesControl)) return undefined;
    const answered = purpose !== 'watch';
    if (answered) raw.write(encodePreamble({ purpose, tls }));
    if (findMismatch(preamble, tls, 'the caller')) return undefined;

    const socket = tls && answered ? await secureAccepted(raw, tlsKey) : raw;
    const key = purpose === 'control' ? '' : digest(await readExactly(socket, PROOF_BYTES));
    if (purpose === 'watch' || purpose === 'watched') {
      const end = purpose === 'watch' ? 'watch' : 'control';
      if (!(await this.pairing.meet(end, key, socket))) return undefined;
      if (end === 'watch') return () => true;
    }
    return () => {
      const take = purpose === 'data' ? this.expected.get(key) : this.takeControl;
      take?.(socket);
      return take !== undefined;
    };
  }
}

// Looking up a hash keeps the time that a lookup takes from telling anything about a proof.
function digest(proof: Buffer): string {
  return createHash('sha256').update(proof).digest('hex');
}
