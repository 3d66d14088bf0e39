// A control link can move to a new connection if both of core's offers have `socket`. The dialler's is {}.
// The listener's has its `port`, the address `at` which it was reached, its other `hosts` (each with `name`
// and `address`), and `spare` if tcp.interfaces leaves the first out. Each side then takes the notice
// `socket`, with any of these fields:
//
//   read     either side  how many bytes of the control link, and of the data connection, it has read
//   paths    dialler      for each path, `up` and `spare`
//   setback  dialler      a loss to report
//   broken   listener     the generation of a data connection that has broken
//   port     listener     where it listens from now on
import { setMaxListeners } from 'node:events';
import type net from 'node:net';
import { performance } from 'node:perf_hooks';
import { clearTimeout, setTimeout } from 'node:timers';
import { type SocketLink, toCount, toFields, toList, violation } from '@hawser/core/provider';
import { resetOf } from '../handle.js';
import { Paths } from '../path.js';
import type { TcpSettings } from '../settings.js';
import { ignore } from '../sockets.js';
import type { Keeper, Strand } from './strand.js';

/** By strand, how much is read before a receipt goes. Receipts are read too, and must not breed. */
const RECEIPT_BYTES = [16 << 10, 1 << 20] as const;
/** The data strand's last bytes get their receipt after this long, so that an idle peer holds none. */
const RECEIPT_MS = 100;
/** Node has the kernel give up after this many probes, a second apart. */
const PROBES = 10;
/** For a link that has just come back to be found. */
const LAST_CHANCE_MS = 1500;
const MAX_EARLY = 64;

/**
 * What ties a control link and its data connection to their peer, whatever becomes of the connections
 * beneath. The peer is there for as long as some watch connection is.
 */
export abstract class Bond implements Keeper {
  readonly paths = new Paths();
  /** Set once the peer has agreed. Until then, and with an older peer, nothing is replaced. */
  link: SocketLink | undefined = undefined;
  /** The control link's, and the data connection's if there is one. */
  protected readonly strands: [Strand, Strand | undefined];
  /** Each, with how long it is silent before the kernel gives it up. */
  protected readonly watches = new Map<net.Socket, number>();
  protected readonly closing = new AbortController();
  private offered: SocketLink | undefined = undefined;
  /** The peer has closed its newest watch connection, as its kernel does when it dies. */
  private departed = false;
  /** Notices that came in one read with the peer's offer. */
  private readonly early: unknown[] = [];
  private lastHeard = 0;
  private deadline: NodeJS.Timeout | undefined = undefined;
  private receipt: NodeJS.Timeout | undefined = undefined;

  constructor(
    control: Strand,
    protected readonly settings: TcpSettings,
  ) {
    this.strands = [control, undefined];
    setMaxListeners(0, this.closing.signal);
  }

  offer(link: SocketLink): unknown {
    this.offered = link;
    link.listen((details) => {
      if (this.link !== undefined) this.take(toFields(details));
      else if (this.early.push(details) > MAX_EARLY) throw violation('notices before its offer');
    });
    return this.describe();
  }

  agree(offer: unknown): void {
    const [control] = this.strands;
    if (offer === undefined || control.over) return void (control.history = undefined);
    this.link = this.offered;
    control.keeper = this;
    for (const watch of this.watches.keys()) this.probe(watch);
    this.begin(toFields(offer));
    for (const details of this.early.splice(0)) this.take(toFields(details));
    if (this.watches.size === 0) this.awaitWatch(performance.now(), undefined);
  }

  /** Takes the data strand on, and says so, if the peer has agreed. */
  add(strand: Strand): boolean {
    if (this.link === undefined || this.closed) return false;
    this.strands[1] = strand;
    strand.keeper = this;
    return true;
  }

  onReceived(strand: Strand): void {
    const id = strand === this.strands[0] ? 0 : 1;
    if (strand.received - strand.told >= RECEIPT_BYTES[id]) this.sendReceipt();
    else if (id === 1) this.receipt ??= setTimeout(this.sendReceipt, RECEIPT_MS).unref();
  }

  onBroken(strand: Strand, cause: Error): void {
    if (strand === this.strands[0] && this.departed) this.lose(undefined);
    else this.mend(strand, cause);
  }

  close(): void {
    this.closing.abort();
    clearTimeout(this.deadline);
    clearTimeout(this.receipt);
    for (const watch of this.watches.keys()) watch.destroy();
  }

  protected get closed(): boolean {
    return this.closing.signal.aborted;
  }

  /** This side's offer. */
  protected abstract describe(): object;
  protected abstract begin(offer: Readonly<Record<string, unknown>>): void;
  /** Any notice but a receipt. */
  protected abstract hear(notice: Readonly<Record<string, unknown>>): void;
  protected abstract mend(strand: Strand, cause: Error): void;

  /** Resolves when the watch connection is over, with its error if it has one. */
  protected hold(watch: net.Socket): Promise<NodeJS.ErrnoException | undefined> {
    this.watches.set(watch, 0);
    this.departed = false;
    clearTimeout(this.deadline);
    if (this.link !== undefined) this.probe(watch);
    if (this.closed) watch.destroy();
    watch.on('error', ignore).resume().unref();
    watch.on('end', () => {
      const reset = resetOf(watch);
      if (reset !== undefined) return void watch.destroy(reset);
      this.departed = true;
      watch.destroy();
      if (this.strands[0].socket === undefined) this.lose(undefined);
    });
    return new Promise((resolve) => {
      const over = (): void => {
        const error: NodeJS.ErrnoException | undefined = watch.errored ?? undefined;
        // An end or a reset comes from a live host, and can overtake what the control link still brings.
        const silent = error !== undefined && !/^E(CONNRESET|CONNABORTED|PIPE)$/.test(error.code!);
        const heard = performance.now() - (silent ? this.watches.get(watch)! : 0);
        this.watches.delete(watch);
        if (this.link !== undefined) this.awaitWatch(heard, error);
        else if (silent) this.lose(error);
        resolve(error);
      };
      if (watch.closed) over();
      else watch.on('close', over);
    });
  }

  protected probe(watch: net.Socket): void {
    if (this.settings.keepAlive === 0) return;
    // Probing each second tells when a cut began, so the peer can be given all of its time.
    watch.setKeepAlive(true, 1000);
    this.watches.set(watch, 1000 * (1 + PROBES));
  }

  /** The peer was there at that time. It is lost if it has no watch connection once its time is up. */
  protected awaitWatch(heard: number, cause: Error | undefined): void {
    this.lastHeard = Math.max(this.lastHeard, heard);
    clearTimeout(this.deadline);
    if (this.watches.size > 0 || this.closed) return;
    const time = 1000 * (this.settings.keepAlive + PROBES) + LAST_CHANCE_MS;
    const lose = (): void => this.lose(cause ?? new Error('It did not connect again in time'));
    this.deadline = setTimeout(lose, this.lastHeard + time - performance.now()).unref();
  }

  protected lose(cause: Error | undefined): void {
    const [control] = this.strands;
    control.socket?.destroy();
    control.finish(cause);
    this.close();
  }

  private take(notice: Readonly<Record<string, unknown>>): void {
    if (this.closed) return;
    if (notice.read === undefined) return this.hear(notice);
    for (const [id, count] of toList(notice.read, 'receipt', 2).entries()) {
      const strand = this.strands[id];
      strand?.history?.confirm(toCount(count, 'receipt'));
      if (strand?.socket !== undefined) strand.user.resume();
    }
  }

  private readonly sendReceipt = (): void => {
    clearTimeout(this.receipt);
    this.receipt = undefined;
    const read = this.strands.flatMap((strand) => (strand ? (strand.told = strand.received) : []));
    this.link!.notify({ read });
  };
}
