import { totalmem } from 'node:os';
import {
  type Fallbacks,
  HawserError,
  type HostAllocation,
  type PinnedMemory,
  type Plan,
} from '@hawser/core/provider';
import { cudaAddon, Mapping } from '@hawser/native';
import { Alias, withSegment } from './alias.js';
import { fromDriver } from './driver.js';
import type { Gpu } from './gpus.js';
import { bytesIn, GRANULE, isFragmented, type PlanSide, rangesFor, unitFor } from './pin-ranges.js';
import { bytesOf } from './rows.js';

/**
 * An allocation is pinned only once this many of its bytes have moved. Staging that much is
 * cheaper.
 */
const MIN_MOVED_BYTES = 64 << 10;
/** Each alias is a mapping, of which a process may have about 65,000. */
const MAX_ALIASES = 4096;
const OCCASION = 'to reach host memory in place, so it is staged';

type Found = PinnedMemory | undefined;

interface Request {
  readonly host: Mapping;
  readonly plans: readonly Plan[];
  readonly side: PlanSide;
  readonly on: Gpu;
}

/** What is known of one host allocation. */
interface History {
  movedBytes: number;
  unit: number;
  refusal: HawserError | undefined;
}

function halfOfMemory(): number {
  const constrained = process.constrainedMemory() as number | undefined;
  return (
    Math.min(totalmem(), constrained === undefined || constrained === 0 ? Infinity : constrained) /
    2
  );
}

/** One context's pinned host memory. The least recently used allocation is unpinned first. */
export class PinCache {
  readonly counters = { pins: 0, pinnedBytes: 0, evictedPins: 0 };
  private readonly histories = new WeakMap<Mapping, History>();
  /** The least recently used first. */
  private readonly aliases = new Map<Mapping, Alias>();
  /** Aliases that have left the cache, and are unpinned when their transfers end. */
  private readonly retired = new Set<Alias>();
  /** Pins run in turn. The driver does one at a time, so more would only tie up libuv's threads. */
  private pinning: Promise<unknown> = Promise.resolve();
  private unpinning: Promise<unknown> = Promise.resolve();
  private closed = false;

  constructor(
    private maxBytes: number | undefined,
    private readonly fallbacks: Fallbacks,
  ) {}

  pin(
    host: HostAllocation,
    plans: readonly Plan[],
    side: PlanSide,
    on: Gpu,
  ): Found | Promise<Found> {
    if (!(host instanceof Mapping) || this.maxBytes === 0 || this.closed) return undefined;
    const request = { host, plans, side, on };
    if (host.shared) return this.hold(request);
    // An alias shows the shared pages. So a private mapping can use one only as a source, and only
    // where it has not been written to.
    if (side === 'target') return undefined;
    if (host.neverWritten) return this.hold(request);
    return cudaAddon()
      .checkUnwritten(host.handle, rangesFor(plans, side, host.byteLength, GRANULE))
      .then(
        () => this.hold(request),
        (error: unknown) => {
          if ((error as NodeJS.ErrnoException).code === 'WRITTEN') return undefined;
          const doing = 'tell whether a private mapping has been written to';
          this.fallbacks.report(OCCASION, fromDriver(error, doing, 'HAWSER_UNSUPPORTED'));
          return undefined;
        },
      );
  }

  close(): void {
    this.closed = true;
    for (const host of this.aliases.keys()) this.retire(host);
  }

  private hold(request: Request): Found | Promise<Found> {
    const { host, plans, side } = request;
    const alias = this.aliases.get(host);
    if (alias?.covers(plans, side)) return this.lend(host, alias);
    const history = this.historyOf(host);
    if ((history.movedBytes += bytesOf(plans)) < MIN_MOVED_BYTES) return undefined;
    const found = this.pinning.then(() => this.extend(request, history));
    this.pinning = found.catch(() => undefined);
    return found;
  }

  private historyOf(host: Mapping): History {
    let history = this.histories.get(host);
    if (history === undefined) {
      this.histories.set(host, (history = { movedBytes: 0, unit: GRANULE, refusal: undefined }));
      ((host as HostAllocation).beforeFree ??= new Set()).add(() => this.retire(host));
    }
    return history;
  }

  private async extend(request: Request, history: History): Promise<Found> {
    const { host, plans, side, on } = request;
    const known = this.aliases.get(host);
    if (known?.covers(plans, side)) return this.lend(host, known);
    if (history.refusal !== undefined) return this.refuse(history.refusal);
    this.chooseUnit(host, history);
    const ranges = rangesFor(
      plans,
      side,
      host.byteLength,
      history.unit,
      this.aliases.get(host)?.granules,
    );
    const bytes = bytesIn(ranges);
    if (!(await this.makeRoom(bytes, host))) {
      const message = `Pinning ${bytes} more bytes would exceed ${this.maxBytes!}. Raise cuda-ipc.pinnedBytes.`;
      return this.refuse(new HawserError('HAWSER_NO_RESOURCE', message));
    }
    if (this.closed) return undefined;
    let lent: Found;
    try {
      const alias = this.aliases.get(host) ?? new Alias(host, on);
      lent = this.lend(host, alias);
      await alias.pin(ranges);
    } catch (error) {
      lent?.release();
      // No GPU could be opened. Staging fails too, and reports that.
      if (error instanceof HawserError) return undefined;
      this.retire(host);
      return this.refuse((history.refusal = pinFailure(error)));
    }
    this.counters.pins += ranges.length / 2;
    this.counters.pinnedBytes += bytes;
    return lent;
  }

  private chooseUnit(host: Mapping, history: History): void {
    const usage = {
      byteLength: host.byteLength,
      residentBytes: withSegment(host, (segment) => cudaAddon().residentBytes(segment)),
      unit: history.unit,
      pins: this.aliases.get(host)?.pins ?? 0,
    };
    history.unit = unitFor(usage);
    if (history.unit > usage.unit && isFragmented(usage, history.unit)) this.retire(host);
  }

  /** Says whether there is room. It evicts nothing unless that would make enough. */
  private async makeRoom(bytes: number, keep: Mapping): Promise<boolean> {
    const maxBytes = (this.maxBytes ??= halfOfMemory());
    const isOver = (freed: number, dropped: number): boolean =>
      this.counters.pinnedBytes - freed + bytes > maxBytes ||
      this.aliases.size - dropped >= MAX_ALIASES;
    if (!isOver(0, 0)) return true;
    await this.unpinning;
    const victims: Mapping[] = [];
    let freed = 0;
    for (const [host, alias] of this.aliases) {
      if (!isOver(freed, victims.length)) break;
      if (host === keep || alias.users > 0) continue;
      victims.push(host);
      freed += alias.pinnedBytes;
    }
    if (isOver(freed, victims.length)) return false;
    for (const host of victims) {
      this.counters.evictedPins += this.aliases.get(host)!.pins;
      this.retire(host);
    }
    await this.unpinning;
    return true;
  }

  private lend(host: Mapping, alias: Alias): PinnedMemory {
    this.aliases.delete(host);
    this.aliases.set(host, alias);
    alias.users++;
    const release = (): void => {
      if (--alias.users === 0 && this.retired.delete(alias)) this.drop(alias);
    };
    return { allocation: alias, release };
  }

  private refuse(reason: HawserError): Found {
    this.fallbacks.report(OCCASION, reason);
    return undefined;
  }

  private retire(host: Mapping): void {
    const alias = this.aliases.get(host);
    if (alias === undefined) return;
    this.aliases.delete(host);
    if (alias.users > 0) this.retired.add(alias);
    else this.drop(alias);
  }

  private drop(alias: Alias): void {
    this.unpinning = this.unpinning.then(async () => {
      await alias.drop();
      this.counters.pins -= alias.pins;
      this.counters.pinnedBytes -= alias.pinnedBytes;
    });
  }
}

function pinFailure(cause: unknown): HawserError {
  const message = `Could not pin host memory (${(cause as Error).message}). Check the limit on locked memory, or set cuda-ipc.pinnedBytes to 0.`;
  return new HawserError('HAWSER_UNSUPPORTED', message, { cause });
}
