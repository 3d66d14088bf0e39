import { performance } from 'node:perf_hooks';
import { setImmediate } from 'node:timers';
import type { PeerLink } from '../provider/peer-link.js';
import type { Inflow, Poller, Progress } from '../provider/progress.js';
import { Backoff } from './backoff.js';
import type { Board } from './board.js';
import { DONE, pacer } from './pacer.js';
import { type Doorbell, Pollers } from './pollers.js';

const TIGHT_SPIN_MICROSECONDS = 5;
/** An answer over a network takes longer, and a turn of the event loop would see it 2 µs late. */
const FAR_SPIN_MICROSECONDS = 50;
/**
 * Each poll that has found work since the last sleep lengthens the spin by a microsecond, up to
 * this. So two busy processes stay awake through a garbage collection, while one that shares a core
 * sleeps soon.
 */
const MAX_EARNED_MICROSECONDS = 1000;
const POLLS_BETWEEN_LOOKS = 32;

/**
 * Polls at three speeds: in a tight loop for a few microseconds when something is expected, then
 * once in each turn of the event loop, then not at all until a doorbell rings.
 */
export class Engine implements Progress {
  readonly pollers: Pollers;
  /** The doorbell of each link's peer, where that peer rings one. */
  readonly doorbells = new WeakMap<PeerLink, () => Doorbell | undefined>();
  private awake = false;
  private spinning = false;
  private goOn = false;
  /** How long to stay awake from the next turn, or -1 if nothing has happened since the last. */
  private wanted = -1;
  private until = 0;
  /** How often polling has found work since the last sleep. */
  private finds = 0;
  readonly tightMs: number;
  private readonly farMs: number;
  /** Whether what was last expected comes over a network. */
  private far = false;
  private inflow: Inflow | undefined = undefined;
  private readonly inflowSpins = new Backoff();

  constructor(
    private readonly board: Board,
    private readonly spinMicroseconds: number,
  ) {
    this.pollers = new Pollers(board);
    this.tightMs = Math.min(spinMicroseconds, TIGHT_SPIN_MICROSECONDS) / 1000;
    this.farMs = Math.min(spinMicroseconds, FAR_SPIN_MICROSECONDS) / 1000;
  }

  add(poller: Poller, link?: PeerLink): () => void {
    this.stir();
    return this.pollers.add(poller, link && this.doorbells.get(link)?.());
  }

  stir(microseconds = 0): void {
    if (microseconds > this.wanted) this.wanted = microseconds;
    if (this.awake) return;
    this.awake = true;
    this.board.setAsleep(false);
    setImmediate(this.turn);
  }

  watch(inflow: Inflow): void {
    if (this.farMs > 0) this.inflow = inflow;
    this.stir();
  }

  /** Something that a poller finds is now awaited. */
  expect(far = false): void {
    this.far = far;
    this.stir();
    if (this.spinning) return;
    this.spinning = true;
    void DONE.then(this.spin);
  }

  /** The work being polled needed no promise, so spinning need not stop for microtasks. */
  keepSpinning(): void {
    this.goOn = true;
  }

  /** A caller has polled a transport directly, and found work. */
  succeeded(): void {
    this.finds++;
    this.stir();
  }

  poll(): boolean {
    const worked = this.pollers.poll();
    if (worked) this.finds++;
    return worked;
  }

  private readonly spin = (): void => {
    this.spinning = false;
    this.goOn = false;
    let deadline = 0;
    for (let polls = 1; !pacer.overdue; polls++) {
      if (this.poll()) {
        pacer.charge(0);
        if (!this.takeGoOn()) return;
        deadline = 0;
      } else if (polls % POLLS_BETWEEN_LOOKS === 0) {
        const now = performance.now();
        if (deadline === 0) deadline = now + (this.far ? this.farMs : this.tightMs);
        if (now >= deadline) return;
      }
    }
  };

  private takeGoOn(): boolean {
    const { goOn } = this;
    this.goOn = false;
    return goOn;
  }

  /** Polls once, and keeps going if that found work. */
  private step(): boolean {
    this.goOn = false;
    if (!this.poll()) return false;
    if (this.takeGoOn()) this.expect(this.far);
    else this.stir();
    return true;
  }

  /** A microtask, so that whoever awaits the input runs next. */
  private readonly spinOnInflow = (): void => {
    const inflow = this.inflow!;
    const deadline = performance.now() + this.farMs;
    this.inflow = undefined;
    let found;
    while ((found = inflow.look()) === 'nothing' && performance.now() < deadline) {
      if (this.step()) return;
    }
    if (found !== 'other') this.inflowSpins.report(found === 'delivered');
  };

  private readonly turn = (): void => {
    if (!this.step() && this.inflow !== undefined) {
      if (this.inflowSpins.due()) void DONE.then(this.spinOnInflow);
      else this.inflow = undefined;
    }
    const now = performance.now();
    if (this.pollers.sweep(now)) this.stir();
    if (this.wanted >= 0) {
      const earned = this.spinMicroseconds > 0 ? Math.min(this.finds, MAX_EARNED_MICROSECONDS) : 0;
      const spin = Math.max(this.wanted, this.spinMicroseconds, earned);
      this.until = Math.max(this.until, now + spin / 1000);
      this.wanted = -1;
    }
    if (now < this.until) setImmediate(this.turn);
    else this.sleep();
  };

  private sleep(): void {
    this.awake = false;
    this.finds = 0;
    this.pollers.sleep();
    this.board.setAsleep(true);
    this.board.publish();
    if (this.poll()) this.stir();
  }
}
