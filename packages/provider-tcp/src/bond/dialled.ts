import net from 'node:net';
import { toCount } from '@hawser/core/provider';
import { tcpAddon } from '@hawser/native';
import { attempt, pause } from '../attempt.js';
import { dial, greet, type Place, reach, withEitherKey } from '../dial.js';
import { descriptorOf } from '../handle.js';
import { endsOf } from '../hosts.js';
import { Path } from '../path.js';
import type { TcpSettings } from '../settings.js';
import { destroyOnAbort, ignore } from '../sockets.js';
import { Bond } from './bond.js';
import { isChosen, planPaths } from './pairing.js';
import { answerChallenge, readMove, ticketOf, writeMove } from './rejoin.js';
import type { Strand } from './strand.js';

/** With several paths, the kernel gives a watch connection up when its first probe has had no answer. */
const HASTY_MS = 1500;
/** One probe can be lost on a sound link, so a path is down only if it then takes no call in this time. */
const CONFIRM_MS = 600;
/** The kernel calls again after a second, so a link that is back is found within that. */
const REACH_MS = 2000;
const RETRY_MS = 200;
const LONGEST_RETRY_MS = 3000;
/** How often an address is tried that has never led to the peer, and one that no longer does. */
const TRIES = 3;

function wasRefused(error: unknown): boolean {
  return ((error as Error).cause as NodeJS.ErrnoException | undefined)?.code === 'ECONNREFUSED';
}

/** The side of a bond that dialled. It watches each path, and moves strands off those that fail. */
export class DialledBond extends Bond {
  private port: number;
  /** The paths that have been seen to lead to the peer, at that port. */
  private readonly proven = new Set<Path>();
  private readonly monitored = new Set<Path>();
  /** By strand, the signal of the path that it took. The control link's serves until one has moved. */
  private readonly taken = new Map<Strand, AbortSignal>();
  private readonly moving = new Set<Strand>();
  private readonly firstSignal = this.paths.all[0]!.signal;
  private readonly firstWatch: Promise<Error | undefined>;
  private readonly local: string;
  private lastFault = '';

  constructor(
    control: Strand,
    watch: net.Socket,
    private readonly place: Place,
    settings: TcpSettings,
  ) {
    super(control, settings);
    this.port = place.port;
    this.local = endsOf(control.socket!).local.host;
    this.firstWatch = this.hold(watch);
  }

  protected describe(): object {
    return {};
  }

  protected begin(offer: Readonly<Record<string, unknown>>): void {
    const { all } = this.paths;
    const { spare, others } = planPaths(offer, this.place, this.local, this.settings);
    all[0]!.spare = spare;
    for (const place of others) all.push(new Path(all.length, place, false));
    this.proven.add(all[0]!);
    void this.monitor(all[0]!, this.firstWatch);
    for (const path of all.slice(1)) void this.discover(path);
  }

  protected hear({ port, broken }: Readonly<Record<string, unknown>>): void {
    const data = this.strands[1];
    if (broken !== undefined && toCount(broken, 'generation') === data?.generation && data.socket) {
      data.break(new Error('the peer saw it break'));
    }
    if (port === undefined) return;
    this.port = toCount(port, 'port', 0, 65535);
    this.proven.clear();
    for (const watch of this.watches.keys()) this.probe(watch);
    if (this.paths.all.length > 1) for (const path of this.paths.all) void this.discover(path);
  }

  protected mend(strand: Strand, cause: Error): void {
    this.lastFault = `A connection broke (${cause.message}), and was made again.`;
    void this.settle(strand);
  }

  /** Haste is safe only where a watch connection can be made again, and of use only with another path. */
  protected override probe(watch: net.Socket): void {
    super.probe(watch);
    const descriptor = descriptorOf(watch);
    if (!this.settings.native || this.settings.keepAlive === 0 || descriptor === undefined) return;
    const hasty = this.proven.size > 1;
    tcpAddon().tcpSetPatience(descriptor, hasty ? HASTY_MS : 0);
    if (hasty) this.watches.set(watch, 2000);
  }

  private placeOf({ place }: Path): Place {
    return { ...this.place, ...place, port: this.port };
  }

  /** Gives a connection on which both ends have proved the bond's secret. */
  private join(path: Path, signals: readonly AbortSignal[]): Promise<net.Socket> {
    const { settings, closing } = this;
    const { secret } = this.link!;
    return attempt([closing.signal, ...signals], settings.handshakeTimeout, async (signal) => {
      const { socket } = await withEitherKey(settings.keys?.(), (key) => {
        const call = { purpose: 'data', opening: ticketOf(secret), limit: REACH_MS } as const;
        return dial(
          new net.Socket().unref(),
          { ...this.placeOf(path), key },
          call,
          settings,
          signal,
        );
      });
      destroyOnAbort(socket, signal);
      await answerChallenge(socket, secret);
      return socket;
    });
  }

  /** Finds out whether a path leads to the peer, and if so watches it from then on. */
  private async discover(path: Path): Promise<void> {
    const { port } = this;
    for (let tries = 1; tries <= TRIES && !this.closed && port === this.port; tries++) {
      const socket = await this.join(path, []).catch(ignore);
      if (socket === undefined) {
        await pause(tries * RETRY_MS * TRIES, this.closing.signal);
        continue;
      }
      const allowed = path.index === 0 || isChosen(endsOf(socket).local.host, this.settings);
      socket.destroy();
      if (!allowed || port !== this.port) return;
      this.proven.add(path);
      for (const watch of this.watches.keys()) this.probe(watch);
      return this.monitored.has(path) ? undefined : this.monitor(path, undefined);
    }
  }

  private async monitor(path: Path, held: Promise<Error | undefined> | undefined): Promise<void> {
    const { signal } = this.closing;
    this.monitored.add(path);
    for (let failures = 0; !this.closed; held = undefined) {
      if (held !== undefined) await this.outlast(path, held);
      try {
        const watch = await this.dialWatch(path, path.up ? CONFIRM_MS : REACH_MS);
        failures = 0;
        const over = this.hold(watch);
        this.mark(path, undefined);
        await this.outlast(path, over);
      } catch (error) {
        this.mark(path, error as Error);
        const others = this.paths.usable.length > 0;
        await pause(others ? Math.min(RETRY_MS * ++failures, LONGEST_RETRY_MS) : RETRY_MS, signal);
      }
    }
  }

  private async outlast(
    path: Path,
    watch: Promise<NodeJS.ErrnoException | undefined>,
  ): Promise<void> {
    const error = await watch;
    const silent = error !== undefined && !/^ECONN/.test(error.code!);
    // After so long a cut, TCP would wait as long again before it sent anything on the old connections.
    if (silent && this.proven.size < 2) this.mark(path, error);
    if (silent) return;
    // If the peer's end of the control link was reset, this finds that out.
    this.link!.notify({});
    await pause(RETRY_MS, this.closing.signal);
  }

  private async dialWatch(path: Path, limit: number): Promise<net.Socket> {
    const { settings, closing } = this;
    const place = this.placeOf(path);
    const watch = new net.Socket({ allowHalfOpen: true }).unref();
    await reach(watch, place, limit, settings, closing.signal);
    const call = { purpose: 'watch', opening: ticketOf(this.link!.secret) } as const;
    return greet(watch, place, call, settings, closing.signal);
  }

  /** A path is up, or down for this reason. */
  private mark(path: Path, fault: Error | undefined): void {
    const { paths, strands } = this;
    if (this.closed || strands[0].over) return;
    if (path.up !== (fault === undefined)) {
      path.set(fault === undefined);
      this.link!.notify({ paths: paths.all.map(({ up, spare }) => ({ up, spare })) });
      if (fault !== undefined) {
        this.lastFault = `The link to ${this.placeOf(path).host} went down (${fault.message})`;
        if (paths.usable.length > 0 && !wasRefused(fault)) this.report();
      }
      paths.onChange?.();
      for (const strand of strands) if (strand) void this.settle(strand);
    }
    const stranded = strands[0].socket === undefined && paths.usable.length === 0;
    if (stranded && fault !== undefined && wasRefused(fault)) this.lose(undefined);
  }

  /** Moves a strand until it has a connection on a path that is up, or there is no such path. */
  private async settle(strand: Strand): Promise<void> {
    const isAstray = (): boolean =>
      !strand.over && (!strand.socket || (this.taken.get(strand) ?? this.firstSignal).aborted);
    if (this.moving.has(strand)) return;
    this.moving.add(strand);
    for (let tries = 0, denials = 0; isAstray() && !this.closed; tries++) {
      const { usable } = this.paths;
      if (usable.length === 0) break;
      try {
        await this.move(strand, usable[tries % usable.length]!);
        if (!strand.over) this.report();
      } catch (error) {
        const { code } = error as NodeJS.ErrnoException;
        // Nobody has the port, or whoever has it hangs up on this bond's connections.
        const denied = wasRefused(error) || code === undefined || code === 'HAWSER_ACCESS_DENIED';
        denials = denied ? denials + 1 : 0;
        if (code === 'HAWSER_PROTOCOL') this.lose(error as Error);
        else if (denials >= TRIES * usable.length && !strand.socket) strand.finish(error as Error);
        else await pause(Math.min(RETRY_MS * tries, LONGEST_RETRY_MS), this.closing.signal);
      }
    }
    this.moving.delete(strand);
  }

  private async move(strand: Strand, path: Path): Promise<void> {
    const { signal } = path;
    const socket = await this.join(path, [signal]);
    if (strand.over) return void socket.destroy();
    const readied = strand.user.ready(socket);
    strand.leave(readied.socket);
    const id = this.strands.indexOf(strand);
    writeMove(readied.socket, {
      strand: id,
      generation: ++strand.generation,
      received: strand.received,
    });
    const signals = [this.closing.signal, signal];
    const answer = await attempt(signals, this.settings.handshakeTimeout, () =>
      readMove(readied.socket),
    );
    this.taken.set(strand, signal);
    if (strand.history !== undefined) strand.resume(readied, answer.received);
  }

  private report(): void {
    const setback = this.lastFault.slice(0, 1024);
    this.lastFault = '';
    if (setback === '') return;
    this.link!.setback('tcp', setback);
    this.link!.notify({ setback });
  }
}
