import type net from 'node:net';
import { performance } from 'node:perf_hooks';
import { setTimeout } from 'node:timers';
import { HawserError, toFields, toList, toText } from '@hawser/core/provider';
import { attempt } from '../attempt.js';
import { endsOf } from '../hosts.js';
import type { Guest, Listener } from '../listener.js';
import { MAX_PATHS, Path } from '../path.js';
import type { TcpSettings } from '../settings.js';
import { destroyOnAbort, ignore } from '../sockets.js';
import { Bond } from './bond.js';
import { describeHost } from './pairing.js';
import { challenge, type Move, readMove, ticketOf, writeMove } from './rejoin.js';
import type { Strand } from './strand.js';

/** How many watch connections a bond holds, and how many callers that have yet to prove themselves. */
const MAX_CALLERS = 4 * MAX_PATHS;
/** If the peer has died, the end of its watch connections comes within this time. */
const PROMPT_MS = 500;

/** The side of a bond that was dialled. It waits for the other to bring new connections. */
export class AcceptedBond extends Bond implements Guest {
  private readonly callers = new Set<net.Socket>();
  private readonly local: string;

  constructor(
    control: Strand,
    watch: net.Socket | undefined,
    private readonly listener: Listener,
    settings: TcpSettings,
  ) {
    super(control, settings);
    this.local = endsOf(control.socket!).local.host;
    if (watch !== undefined) void this.hold(watch);
  }

  takeWatch(watch: net.Socket): void {
    const [oldest] = this.watches.keys();
    if (this.watches.size >= MAX_CALLERS) oldest!.resetAndDestroy();
    void this.hold(watch);
  }

  takeCaller(socket: net.Socket): void {
    const [oldest] = this.callers;
    if (this.callers.size >= MAX_CALLERS) this.callers.delete(oldest!.destroy());
    this.callers.add(socket);
    attempt([this.closing.signal], this.settings.handshakeTimeout, async (signal) => {
      destroyOnAbort(socket, signal);
      await challenge(socket, this.link!.secret);
      this.move(socket, await readMove(socket));
    })
      .finally(() => this.callers.delete(socket))
      .catch(ignore);
  }

  onPort(port: number): void {
    this.link!.notify({ port });
  }

  protected describe(): object {
    return describeHost(this.listener.bound!, this.local, this.settings);
  }

  protected begin(): void {
    this.listener.host(ticketOf(this.link!.secret), this.closing.signal, this);
  }

  protected hear({ paths, setback }: Readonly<Record<string, unknown>>): void {
    if (setback !== undefined) this.link!.setback('tcp', toText(setback, 'setback', 1024));
    if (paths === undefined) return;
    for (const [index, entry] of toList(paths, 'list of paths', MAX_PATHS).entries()) {
      const { up, spare } = toFields(entry);
      const path = (this.paths.all[index] ??= new Path(index, undefined, false));
      path.spare = spare === true;
      path.set(up === true);
    }
    this.paths.onChange?.();
  }

  /** The reset may have reached only this side, and only the other can dial. */
  protected mend(strand: Strand): void {
    const { generation } = strand;
    if (strand !== this.strands[0]) return this.link!.notify({ broken: generation });
    const prompt = (): void => {
      if (strand.socket !== undefined || strand.generation !== generation) return;
      for (const watch of this.watches.keys()) if (!watch.destroyed) watch.resetAndDestroy();
    };
    setTimeout(prompt, PROMPT_MS).unref();
  }

  private move(socket: net.Socket, move: Move): void {
    const strand = this.strands[move.strand];
    if (strand === undefined || strand.over || move.generation <= strand.generation) {
      throw new HawserError('HAWSER_CLOSED', 'That strand has ended, or moved on.');
    }
    strand.generation = move.generation;
    const readied = strand.user.ready(socket);
    strand.leave(readied.socket);
    writeMove(readied.socket, { ...move, received: strand.received });
    try {
      strand.resume(readied, move.received);
      this.awaitWatch(performance.now(), undefined);
    } catch (error) {
      this.lose(error as Error);
    }
  }
}
