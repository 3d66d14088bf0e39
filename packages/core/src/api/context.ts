import type { OpenOptions } from '../config/configuration.js';
import { loadConfiguration } from '../config/load.js';
import { CONTROL } from '../transports.js';
import type { Listener } from '../control/listeners.js';
import {
  checkPlace,
  checkSecret,
  type MeetingPlace,
  type Secret,
} from '../control/meeting-place.js';
import { type Message, Peer } from './peer.js';
import { type ConnectOptions, Reception } from '../peer/reception.js';
import { HawserError, invalid, toHawserError } from '../errors.js';
import type { Block } from '../memory/block.js';
import { registerView } from '../memory/register.js';
import { mapFile } from '../memory/map-file.js';
import { aligned, RegionPool } from '../memory/region-pool.js';
import type { Access } from '../provider/memory-domain.js';
import { checkName } from '../rma/names.js';
import { Pool } from './pool.js';
import { accessIn, type Data, Region } from './region.js';
import { LocalRegion, type Origin } from '../memory/local-region.js';
import { showOnly } from '../observe/appearance.js';
import type { Pending } from '../observe/pending.js';
import { isTraced, traced } from '../observe/tracing.js';
import type { Stats } from '../observe/stats.js';
import type { Host } from '../peer/connection.js';
import { AnyPeer } from '../messages/any-peer.js';
import { Exports } from '../rma/exports.js';
import { cancellable, checkOptions, outlast, type WaitOptions } from '../progress/cancellation.js';
import { postReceive, type ReceiveOptions } from './message.js';
import type { ProviderDefinition } from '../provider/define.js';
import { Services } from '../services.js';
import { checkSize, show } from '../arguments.js';

/** Memory that another library owns. */
export interface ForeignMemory {
  /** `host`, the default, or a device kind. */
  readonly memory?: string;
  /** Where the memory starts. A wrong address can crash the process. */
  readonly address: bigint;
  /** How many bytes there are from `address` on. */
  readonly byteLength: number;
  /** Held until the region is freed, so that the memory's owner is not collected. */
  readonly keepAlive?: unknown;
}

/** One participant: its memory, its peers, and the transports between them. */
export class Context implements AsyncDisposable, AsyncIterable<Peer> {
  #error: HawserError | undefined = undefined;
  #closing: Promise<void> | undefined = undefined;
  readonly #host: Host;
  readonly #reception: Reception;

  /** @internal */
  constructor(host: Host, reception: Reception) {
    this.#host = host;
    this.#reception = reception;
  }

  /** For tests that make a context misbehave. @internal */
  static receptionOf(context: Context): Reception {
    return context.#reception;
  }

  /** Lets whoever has it connect, for as long as this context lives. Treat it as a secret. */
  get address(): string {
    return this.#reception.listeners.address;
  }

  /**
   * Opens a meeting place that survives restarts. Without a secret, a path admits only this user, and
   * a port only those who have the listener's address.
   */
  listen(
    place: MeetingPlace,
    options?: WaitOptions & { readonly secret?: Secret },
  ): Promise<Listener> {
    return cancellable('listen', options, () => {
      this.#checkOpen();
      return this.#reception.listeners.listen(checkPlace(place, 0), checkSecret(options?.secret));
    });
  }

  /** Connects, without waiting for the other side to `accept`. */
  async connect(target: string | MeetingPlace, options?: ConnectOptions): Promise<Peer> {
    this.#checkOpen();
    return (await this.#reception.connect(target, options)).peer as Peer;
  }

  /** The next peer that has connected. */
  async accept(options?: WaitOptions): Promise<Peer> {
    return (await cancellable('accept', options, (wait) => this.#reception.accepts.next(wait)))
      .peer as Peer;
  }

  /** Accepts peers until the context closes. */
  async *[Symbol.asyncIterator](): AsyncIterator<Peer> {
    for (;;) {
      const peer = await this.accept().catch(() => undefined);
      if (peer === undefined) return;
      yield peer;
    }
  }

  /** Takes the oldest message that matches from any peer, accepted or not, or waits for one. */
  receive<Into extends Data | undefined = undefined>(
    options?: ReceiveOptions<Into>,
  ): Promise<Message<Into>> {
    if (isTraced()) return this.#traceReceive(options);
    const { anyPeer, services } = this.#host;
    if (anyPeer.error !== undefined) return Promise.reject(anyPeer.error);
    const received = postReceive(anyPeer, options);
    if (anyPeer.receives.oldest !== undefined) {
      // A tight spin finds only what local peers write, and would hold back a socket.
      if (services.board.readers > 0) services.engine.expect();
      else services.engine.stir();
    }
    return received as Promise<Message<Into>>;
  }

  /** Gives zeroed memory that peers can reach by the fastest route. It lasts until it is freed. */
  allocate(byteLength: number, options?: { readonly memory?: string }): Region {
    this.#checkOpen();
    checkOptions(options);
    checkSize(byteLength, 'byteLength');
    return this.#region(
      this.#host.services.memories.allocate(options?.memory ?? 'host', byteLength),
      byteLength,
      'allocated',
    );
  }

  /** Allocates once, for regions that are acquired and freed often. It lasts until it is freed. */
  pool(byteLength: number, options?: { readonly memory?: string }): Pool {
    const whole = this.allocate(aligned(checkSize(byteLength, 'byteLength')), options);
    return new Pool(this.#host, new RegionPool(Region.localOf(whole)!, byteLength));
  }

  /**
   * Gives a read-only region on a file's own pages, which peers on this host map too. Never shorten the
   * file while it is mapped: a process that touches the lost pages is killed by SIGBUS.
   */
  mapFile(path: string | URL, options?: WaitOptions): Promise<Region> {
    return cancellable('map', options, () => {
      this.#checkOpen();
      const { platform, regions } = this.#host.services;
      return Promise.resolve(new Region(this.#host, mapFile(path, platform, regions)));
    });
  }

  /**
   * Gives a key, read-only by default, and lets any connected peer attach it by name. Publishing a name
   * again replaces it for later attaches. Revoking the key or freeing the region removes the name.
   */
  publish(name: string, region: Region, options?: { readonly access?: Access }): string {
    this.#checkOpen();
    const local = Region.localOf(region);
    if (local?.roots !== this.#host.services.regions) {
      throw invalid(`publish takes a name and a region of this context, not ${show(region)}.`);
    }
    const access = accessIn(options, 'publish') ?? 'read';
    return this.#host.exports.publish(checkName(name), local, access);
  }

  /** Makes a region of an ordinary buffer, which can no longer be transferred. */
  register(view: ArrayBufferView): Region {
    this.#checkOpen();
    const block = registerView(view, this.#host.services.platform);
    return this.#region(block, block.allocation.byteLength, 'borrowed');
  }

  /** Makes a region of another library's memory, which must stay valid until `free` has resolved. */
  wrap(foreign: ForeignMemory): Region {
    this.#checkOpen();
    const { memory = 'host', address, byteLength, keepAlive } = { ...foreign };
    checkSize(byteLength, 'byteLength');
    if (typeof address !== 'bigint' || address <= 0n || address + BigInt(byteLength) >= 2n ** 64n) {
      throw invalid(`address must be a pointer, as a bigint, not ${show(address)}.`);
    }
    const block = this.#host.services.memories.wrap(memory, address, byteLength);
    block.keepAlive = keepAlive;
    return this.#region(block, byteLength, 'borrowed');
  }

  /** Counts of what is open now, and of what each transport has done. */
  stats(): Stats {
    const { services } = this.#host;
    services.books.update();
    const open = services.transports.filter(({ iface }) => iface !== undefined);
    const transports = [...open, { name: CONTROL, iface: undefined }].map(
      ({ name, iface }) =>
        [
          name,
          {
            ...structuredClone(services.books.totalOf(name)),
            counters: { ...iface?.counters?.() },
          },
        ] as const,
    );
    return {
      peers: this.#reception.meetings.connections.length,
      regions: services.regions.size,
      refused: services.refusals.count,
      transports: Object.fromEntries(transports),
    };
  }

  /** What has been started and has not ended, and what each of those waits for. */
  pending(): Pending[] {
    return this.#reception.pending();
  }

  /** Undoes `unref`. */
  ref(): this {
    this.#reception.keepProcessAlive(true);
    return this;
  }

  /** Lets the process exit in spite of this context's peers, listeners and waiting calls. */
  unref(): this {
    this.#reception.keepProcessAlive(false);
    return this;
  }

  /** Closes every peer and frees every region. On a timeout or an abort it disconnects at once. */
  async close(options?: WaitOptions): Promise<void> {
    checkOptions(options);
    const closing = (this.#closing ??= this.#shutDown());
    try {
      await outlast('close', options, () => closing);
    } catch (error) {
      for (const connection of this.#reception.meetings.connections)
        connection.fail(error as HawserError);
      throw error;
    }
  }

  /** Closes it. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #traceReceive<Into extends Data | undefined>(
    options: ReceiveOptions<Into> | undefined,
  ): Promise<Message<Into>> {
    return traced({ operation: 'receive' }, () => this.receive(options));
  }

  #region(block: Block, byteLength: number, origin: Origin): Region {
    return new Region(
      this.#host,
      new LocalRegion(this.#host.services.regions, block, 0, byteLength, origin),
    );
  }

  #checkOpen(): void {
    if (this.#error !== undefined) throw this.#error;
  }

  async #shutDown(): Promise<void> {
    const { services, anyPeer } = this.#host;
    const reception = this.#reception;
    const error = (this.#error = new HawserError('HAWSER_CLOSED', 'This context has been closed.'));
    reception.close(error);
    anyPeer.close(error);
    try {
      await Promise.all(reception.meetings.connections.map((connection) => connection.close()));
      await Promise.all([...services.regions].map((region) => region.end(false)));
    } finally {
      reception.monitor.stop();
      services.close();
    }
  }
}

/** Opens a context with these providers, and any that the configuration adds. */
export async function openContext(
  builtIns: readonly ProviderDefinition[],
  options?: OpenOptions,
): Promise<Context> {
  const config = await loadConfiguration(options, builtIns);
  let services: Services | undefined;
  let reception: Reception | undefined;
  try {
    services = new Services(config);
    const host: Host = {
      services,
      exports: new Exports(services.incarnation),
      anyPeer: new AnyPeer(),
      makePeer: (connection, name) => new Peer(connection, name),
    };
    reception = new Reception(host);
    await services.openTransports();
    await reception.listeners.start();
    reception.monitor.start();
    return new Context(host, reception);
  } catch (error) {
    reception?.listeners.close();
    services?.close();
    throw toHawserError(error, 'HAWSER_UNSUPPORTED', 'open a context');
  }
}

showOnly(Context.prototype, 'Context', []);
