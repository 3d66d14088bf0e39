import { setMaxListeners } from 'node:events';
import {
  type Access,
  type Agent,
  HawserError,
  type HostAllocation,
  type PeerLink,
  type Plan,
} from '@hawser/core/provider';
import { type Handle, HostMemory, system, tcpAddon } from '@hawser/native';
import type { Shared } from '../frame-stream.js';
import type { Terms } from '../meeting.js';
import { type Path, Paths } from '../path.js';
import { Berth, type Yard } from './berth.js';
import { Junction } from './junction.js';
import { Lane } from './lane.js';
import { LongRail } from './long-rail.js';
import { type Answers, ShortRail } from './short-rail.js';
import { type Piece, Spreader } from './spreader.js';
import type { Threads } from './threads.js';

/** Each path gets all its rails once this much has been moved. Until then it has one. */
const WIDEN_BYTES = 4 << 20;

/** One peer's rails: one for short requests and several for long ones, made when they are first needed. */
export class TcpAgent implements Agent, Yard {
  readonly packetBytes = (64 << 10) + 256;
  readonly link: PeerLink;
  readonly junction: Junction;
  readonly signal: AbortSignal;
  private readonly closing = new AbortController();
  private readonly paths: Paths;
  private readonly exposures = tcpAddon().tcpCreateExposures();
  private readonly spreader = new Spreader(() => this.long.some(({ failing }) => failing));
  private readonly long: Berth[] = [];
  private readonly widths = new Map<Path, number>();
  private short: Berth | undefined = undefined;
  private shortRail: ShortRail | undefined = undefined;
  private answers: Answers | undefined = undefined;
  private opened: Promise<void> | undefined = undefined;
  private lastNumber = 0;
  private moved = 0;

  constructor(
    terms: Omit<Terms, 'signal'>,
    private readonly shared: Shared,
    private readonly threads: Threads,
    /** How many rails a path may have for long requests. */
    private readonly width: number,
  ) {
    const signal = (this.signal = this.closing.signal);
    setMaxListeners(0, signal);
    this.link = terms.link;
    this.paths = terms.origin?.bond.paths ?? new Paths();
    this.paths.onChange = () => this.addBerths();
    this.junction = new Junction(
      { ...terms, signal },
      this.paths,
      threads,
      this.exposures,
      (number) => {
        for (const berth of this.berths) berth.onBroken(number);
      },
    );
  }

  get wide(): boolean {
    return this.width > 1 || this.paths.usable.length > 1;
  }

  /** A file could shrink under a thread, and its pages may have to be read from a disk. */
  reaches(allocation: HostAllocation): boolean {
    return allocation instanceof HostMemory && (allocation as HostAllocation).isFile !== true;
  }

  allocate(byteLength: number): HostAllocation {
    return new HostMemory(
      system(() => tcpAddon().tcpAllocate(byteLength)),
      byteLength,
    );
  }

  expose(
    id: number,
    range: Parameters<Agent['expose']>[1],
    access: Access,
    counted: boolean,
  ): void {
    const { allocation, offset, byteLength } = range;
    const writable = access === 'read-write';
    tcpAddon().tcpExpose(
      this.exposures,
      id,
      memoryOf(allocation),
      offset,
      byteLength,
      writable,
      counted,
    );
  }

  withdraw(id: number): void {
    tcpAddon().tcpWithdraw(this.exposures, id);
  }

  served(): readonly number[] {
    return tcpAddon().tcpCountServed(this.exposures);
  }

  open(answers: Answers): Promise<void> {
    if (this.opened !== undefined) return this.opened;
    this.answers = answers;
    this.short = new Berth(
      this,
      () => this.paths.usable[0],
      (socket, onBreak) =>
        (this.shortRail = new ShortRail(socket, this.shared, this.link, answers, onBreak)),
    );
    this.addBerths();
    const tried = Promise.all(this.berths.map((berth) => berth.tried));
    return (this.opened = tried.then(() => undefined));
  }

  send(type: number, id: number, payload: Uint8Array, prefix?: Uint8Array): boolean {
    if (!this.short!.failing) return this.shortRail?.send(type, id, payload, prefix) === true;
    queueMicrotask(() => this.answers!.answer(id, undefined));
    return true;
  }

  move(isPut: boolean, exposure: number, local: HostAllocation, plan: Plan): Promise<boolean> {
    const narrow = this.moved < WIDEN_BYTES;
    this.moved += plan.count * plan.pieceBytes;
    if (narrow && this.moved >= WIDEN_BYTES) this.addBerths();
    return this.spreader.move(isPut, exposure, memoryOf(local), plan);
  }

  nextNumber(): number {
    return ++this.lastNumber;
  }

  onChange(): void {
    if (this.signal.aborted) return;
    this.answers!.resume();
    this.spreader.spread();
  }

  close(reason: Error): void {
    this.closing.abort(reason);
    this.spreader.close();
    for (const berth of this.berths) berth.look();
  }

  private get berths(): Berth[] {
    return this.short === undefined ? [] : [this.short, ...this.long];
  }

  private addBerths(): void {
    if (this.short === undefined || this.signal.aborted) return;
    const { spreader, widths, threads, link } = this;
    for (const berth of this.berths) berth.look();
    for (const path of this.paths.usable) {
      const lane = spreader.lanes.get(path) ?? new Lane<Piece>(path);
      spreader.lanes.set(path, lane);
      const wanted = this.moved < WIDEN_BYTES ? 1 : this.width;
      for (let count = widths.get(path) ?? 0; count < wanted; widths.set(path, ++count)) {
        const berth = new Berth(
          this,
          () => (path.up ? path : undefined),
          (socket, onBreak) => new LongRail(socket, threads, link, spreader, lane, onBreak),
        );
        this.long.push(berth);
      }
    }
  }
}

function memoryOf(allocation: HostAllocation): Handle<'memory'> {
  if (allocation instanceof HostMemory) return allocation.handle;
  throw new HawserError('HAWSER_UNSUPPORTED', "TCP's threads cannot reach that memory.");
}
