// How much each path is given. Times are in milliseconds, and rates in bytes a millisecond.

const KiB = 1 << 10;
const MiB = 1 << 20;
/** What a path has carried counts for less and less over about this long. */
const MEMORY_MS = 200;
/** A path that has been idle for this long may have changed, so it is measured again. */
const STALE_MS = 5000;
const TRIAL_BYTES = 64 * KiB;
const MAX_WINDOW = 64 * MiB;
/** A piece counts for at least this, so a window never holds more than a server keeps a record of. */
const LEAST_WEIGHT = 32 * KiB;

export interface Load {
  readonly byteLength: number;
  readonly sentAt: number;
}

export interface Carrier<L extends Load> {
  /** How many bytes it has in flight. */
  load: number;
  carry(load: L): void;
}

const clamp = (value: number, least: number, most: number): number =>
  Math.floor(Math.min(Math.max(value, least), most));

/** The rails on one path, with the rate and the delay that they have shown. */
export class Lane<L extends Load> {
  readonly carriers = new Set<Carrier<L>>();
  load = 0;
  private bytes = 0;
  private time = 0;
  private delay = Infinity;
  /** When it last carried something, or began to. */
  private since = -Infinity;

  constructor(readonly path: { readonly spare: boolean }) {}

  /** 0 until it has been measured. */
  get rate(): number {
    return this.time > 0 ? this.bytes / this.time : 0;
  }

  /** Whether it should be given a little, to find its rate. */
  isUntried(now: number): boolean {
    return this.load === 0 && (this.rate === 0 || now - this.since > STALE_MS);
  }

  /** Each rail gets a share of a short backlog. Among other lanes, no piece may take long. */
  pieceBytes(backlog: number, alone: boolean): number {
    const share = clamp(backlog / this.carriers.size, 256 * KiB, MiB);
    return alone ? share : clamp(this.rate * 5, TRIAL_BYTES, share);
  }

  /** Twice what fills the round trip, so that it can grow, and enough to ride out a late event loop. */
  hasRoom(alone: boolean): boolean {
    const { rate, delay } = this;
    const queued = Math.min(alone ? Infinity : rate * 50, this.carriers.size * 4 * MiB);
    return this.load < clamp(queued + (rate > 0 ? 2 * rate * delay : 0), TRIAL_BYTES, MAX_WINDOW);
  }

  give(load: L): void {
    let idlest: Carrier<L> | undefined;
    for (const each of this.carriers) if (each.load < (idlest?.load ?? Infinity)) idlest = each;
    if (this.isUntried(load.sentAt)) [this.bytes, this.time, this.delay] = [0, 0, Infinity];
    if (this.load === 0) this.since = load.sentAt;
    this.weigh(idlest!, Math.max(load.byteLength, LEAST_WEIGHT));
    idlest!.carry(load);
  }

  onCarried(carrier: Carrier<L>, { byteLength, sentAt }: L, now: number): void {
    const elapsed = now - this.since;
    const weight = Math.exp(-elapsed / MEMORY_MS);
    this.bytes = this.bytes * weight + byteLength;
    this.time = this.time * weight + elapsed;
    this.delay = Math.min(this.delay, now - sentAt);
    this.since = now;
    this.weigh(carrier, -Math.max(byteLength, LEAST_WEIGHT));
  }

  remove(carrier: Carrier<L>): void {
    if (this.carriers.delete(carrier)) this.load -= carrier.load;
  }

  private weigh(carrier: Carrier<L>, change: number): void {
    this.load += change;
    carrier.load += change;
  }
}

/** The lanes that have rails. A spare path counts only if no other does. */
export function lanesInUse<L extends Load>(lanes: Iterable<Lane<L>>): Lane<L>[] {
  const live = [...lanes].filter(({ carriers }) => carriers.size > 0);
  const proper = live.filter(({ path }) => !path.spare);
  return proper.length > 0 ? proper : live;
}

/**
 * The lane for the next piece of a backlog: the one with room that would finish it first. A slow lane gets
 * nothing that it would still be carrying when the others had done all the rest.
 */
export function chooseLane<L extends Load>(
  lanes: readonly Lane<L>[],
  backlog: number,
  now: number,
): Lane<L> | undefined {
  if (lanes.length === 1) return lanes[0]!.hasRoom(true) ? lanes[0] : undefined;
  const untried = lanes.find((lane) => lane.isUntried(now));
  if (untried !== undefined) return untried;
  const finish = (lane: Lane<L>): number =>
    (lane.load + Math.min(backlog, lane.pieceBytes(backlog, false))) / lane.rate;
  const measured = lanes.filter(({ rate }) => rate > 0).sort((a, b) => finish(a) - finish(b));
  const best = measured.find((lane) => lane.hasRoom(false));
  if (best === undefined || best === measured[0]) return best;
  const load = measured.reduce((sum, lane) => sum + lane.load, backlog);
  const rate = measured.reduce((sum, lane) => sum + lane.rate, 0);
  return finish(best) <= load / rate ? best : undefined;
}
