import { setMaxListeners } from 'node:events';
import { HawserError } from '@hawser/core/provider';

export const MAX_PATHS = 8;

/** A pair of interfaces, one on each host. Both sides number a peer's paths alike. */
export class Path {
  /** `tcp.interfaces` leaves it out, so it carries transfers only while no other is up. */
  spare = false;
  private outage = new AbortController();

  constructor(
    readonly index: number,
    /** On the side that dials, where it leads. */
    readonly place: { readonly host: string; readonly localAddress?: string } | undefined,
    up: boolean,
  ) {
    setMaxListeners(0, this.outage.signal);
    this.set(up);
  }

  get up(): boolean {
    return !this.outage.signal.aborted;
  }

  /** Aborts when the path next goes down, and stays so if that comes back. */
  get signal(): AbortSignal {
    return this.outage.signal;
  }

  set(up: boolean): void {
    if (!up) this.outage.abort(new HawserError('HAWSER_UNREACHABLE', 'Its link went down.'));
    else if (!this.up) setMaxListeners(0, (this.outage = new AbortController()).signal);
  }
}

/** One peer's paths. The first is the one that it connected by. */
export class Paths {
  readonly all: Path[] = [new Path(0, undefined, true)];
  /** Is told when one has gone down or come up. */
  onChange: (() => void) | undefined = undefined;

  /** Those that are up, best first. */
  get usable(): Path[] {
    const up = this.all.filter((path) => path.up);
    return up.toSorted((a, b) => Number(a.spare) - Number(b.spare));
  }
}
