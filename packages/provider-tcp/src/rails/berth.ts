import type net from 'node:net';
import { performance } from 'node:perf_hooks';
import { type ExtendedPeerLink, toHawserError } from '@hawser/core/provider';
import type { RailRecord } from '@hawser/native';
import { pause } from '../attempt.js';
import type { Path } from '../path.js';
import { ignore } from '../sockets.js';
import type { Junction } from './junction.js';

const RETRY_MS = 200;
const LONGEST_RETRY_MS = 30_000;

/** The end of a rail that makes requests. */
export interface Rail {
  /** Closes its connection, and takes no more requests. */
  stop(): void;
  /** Ends each request that had no answer, by the peer's record. */
  settle(record: RailRecord): void;
}

/** What one peer's berths share. */
export interface Yard {
  readonly link: ExtendedPeerLink;
  readonly junction: Junction;
  readonly signal: AbortSignal;
  nextNumber(): number;
  /** Some berth has got its rail, or has failed to. */
  onChange(): void;
}

/** Keeps one rail in being: it makes another whenever the last has broken, or its path is back. */
export class Berth {
  /** Its last attempt failed, though the path was up. */
  failing = false;
  /** Resolves once it has a rail, or cannot have one now. */
  readonly tried: Promise<void>;
  private onTried = ignore;
  private wake = ignore;
  private current: { number: number; break(cause: Error): void } | undefined = undefined;

  constructor(
    private readonly yard: Yard,
    /** Gives a path that is up, if this berth has one. */
    private readonly choose: () => Path | undefined,
    private readonly make: (socket: net.Socket, onBreak: (cause: Error) => void) => Rail,
  ) {
    this.tried = new Promise((resolve) => (this.onTried = resolve));
    void this.keep().finally(this.onTried);
  }

  /** The paths have changed, or the endpoint has closed. */
  look(): void {
    this.wake();
  }

  /** The peer has seen a rail break. */
  onBroken(number: number): void {
    if (number === this.current?.number) this.current.break(new Error('the peer saw it break'));
  }

  private async keep(): Promise<void> {
    const { signal, junction, link } = this.yard;
    for (let failures = 0; !signal.aborted;) {
      const path = this.choose();
      if (path === undefined) {
        this.failing = false;
        this.onTried();
        await new Promise<void>((resolve) => (this.wake = resolve));
        continue;
      }
      const [number, outage, start] = [this.yard.nextNumber(), path.signal, performance.now()];
      const { rail, cause } = await this.run(number, path).catch((cause: unknown) => {
        this.failing = !outage.aborted;
        return { rail: undefined, cause: cause as Error };
      });
      this.onTried();
      this.yard.onChange();
      if (signal.aborted as boolean) return;
      try {
        const record = await junction.settle(number);
        rail?.settle(record);
      } catch (error) {
        link.fail(toHawserError(error, 'HAWSER_PEER_LOST', 'settle a broken connection'));
        return;
      }
      // The loss of a path is reported where it is found.
      if (outage.aborted) continue;
      if (rail !== undefined) link.setback?.(`A connection broke (${cause.message}).`);
      else if (failures === 0)
        link.setback?.(`Another connection could not be made. ${cause.message}`);
      failures = rail === undefined ? failures + 1 : 0;
      const wait = Math.min(RETRY_MS * 2 ** failures, LONGEST_RETRY_MS);
      await pause(Math.max(0, start + wait - performance.now()), signal);
    }
  }

  /** Rejects if no rail can be made, and resolves when the one that was has stopped. */
  private async run(number: number, path: Path): Promise<{ rail: Rail | undefined; cause: Error }> {
    const signals = [this.yard.signal, path.signal];
    const socket = await this.yard.junction.connect(number, path);
    return new Promise((resolve) => {
      const abort = (): void => stop(new Error('its link went down'));
      const stop = (cause: Error): void => {
        if (this.current?.number !== number) return;
        this.current = undefined;
        for (const signal of signals) signal.removeEventListener('abort', abort);
        rail.stop();
        resolve({ rail, cause });
      };
      const rail = this.make(socket, stop);
      this.current = { number, break: stop };
      this.failing = false;
      for (const signal of signals) signal.addEventListener('abort', abort);
      if (signals.some(({ aborted }) => aborted)) abort();
      this.onTried();
      this.yard.onChange();
    });
  }
}
