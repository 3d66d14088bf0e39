import { clearInterval, setInterval } from 'node:timers';
import type { CoreSettings } from '../config/core-settings.js';
import { describePending, type Pending } from '../observe/pending.js';
import { warn } from '../observe/warn.js';

/** Looks are counted, not timed, so that a long computation here is not taken for a stall. */
const LOOKS = 4;
const MAX_LINES = 8;

/** Something that may stall: a peer, or a connect. */
export interface Monitored {
  readonly key: object;
  /** Changes whenever it gets any further. Nothing if it has nothing to do. */
  readonly progress: number | undefined;
  pending(): Pending[];
}

export interface MonitorSource {
  monitored(): Iterable<Monitored>;
  pending(): Pending[];
}

/** By signal, the contexts that print on it. They share one listener, as Node warns at the eleventh. */
const dumping = new Map<NodeJS.Signals, Set<MonitorSource>>();

function dump(signal: NodeJS.Signals): void {
  const lines = [...dumping.get(signal)!].flatMap((source) =>
    source.pending().map(describePending),
  );
  const text = [
    `hawser: pending in process ${process.pid}:${lines.length > 0 ? '' : ' nothing'}`,
    ...lines,
  ];
  process.stderr.write(`${text.join('\n  ')}\n`);
}

/** Warns once of each peer or connect that makes no progress, and prints what is pending on a signal. */
export class Monitor {
  private readonly seen = new WeakMap<object, { progress: number; looks: number }>();
  private readonly warned = new WeakSet<object>();
  private timer: NodeJS.Timeout | undefined = undefined;

  constructor(
    private readonly source: MonitorSource,
    private readonly settings: CoreSettings,
  ) {}

  start(): void {
    const { stallWarning, dumpSignal } = this.settings;
    if (stallWarning > 0) this.timer = setInterval(() => this.look(), stallWarning / LOOKS).unref();
    if (dumpSignal === undefined) return;
    if (!dumping.has(dumpSignal)) process.on(dumpSignal, dump);
    dumping.set(dumpSignal, (dumping.get(dumpSignal) ?? new Set()).add(this.source));
  }

  stop(): void {
    const { dumpSignal } = this.settings;
    clearInterval(this.timer);
    const sources = dumpSignal && dumping.get(dumpSignal);
    if (!sources?.delete(this.source) || sources.size > 0) return;
    dumping.delete(dumpSignal!);
    process.off(dumpSignal!, dump);
  }

  private look(): void {
    const stalled: Pending[] = [];
    for (const each of this.source.monitored()) {
      const { key, progress } = each;
      const last = this.seen.get(key);
      if (progress === undefined) this.seen.delete(key);
      else if (last?.progress !== progress) this.seen.set(key, { progress, looks: 0 });
      else if (++last.looks === LOOKS && !this.warned.has(key)) {
        const rows = each.pending();
        if (rows.length > 0) this.warned.add(key);
        stalled.push(...rows);
      }
    }
    if (stalled.length === 0) return;
    const lines = [
      `No progress for ${this.settings.stallWarning} ms (core.stallWarning). context.pending() lists all that waits.`,
      ...stalled.slice(0, MAX_LINES).map(describePending),
    ];
    warn('HAWSER_TIMEOUT', lines.join('\n  '));
  }
}
