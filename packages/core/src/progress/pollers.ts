import type { Poller } from '../provider/progress.js';
import type { Board } from './board.js';

/** With this many pollers or fewer, polling them all costs less than waking a parked one. */
const ALWAYS_POLLED = 4;
const SWEEP_MS = 2;

/** One peer's pollers. While they are parked, a word on our board tells that peer to wake us. */
export class Doorbell {
  readonly pollers = new Set<Poller>();
  parked = false;
  /** Whether anything has come, or been expected, since the last sweep. */
  busy = true;

  constructor(readonly slot: number) {}
}

interface Polled {
  readonly poller: Poller;
  readonly doorbell: Doorbell | undefined;
}

/** Everything that a context polls. Idle peers are parked, so a poll costs only what is active. */
export class Pollers {
  /** The pollers that are not parked. It is replaced, never changed, since one may remove another. */
  private active: readonly Polled[] = [];
  private nextSweep = 0;

  constructor(private readonly board: Board) {}

  /** Gives the function that removes the poller. One with no doorbell is never parked. */
  add(poller: Poller, doorbell: Doorbell | undefined): () => void {
    if (doorbell !== undefined) this.unpark(doorbell);
    doorbell?.pollers.add(poller);
    this.active = [...this.active, { poller, doorbell }];
    return () => {
      doorbell?.pollers.delete(poller);
      this.active = this.active.filter((each) => each.poller !== poller);
    };
  }

  poll(): boolean {
    const { active } = this;
    let worked = false;
    for (let i = 0; i < active.length; i++) {
      const { poller, doorbell } = active[i]!;
      if (!poller.poll()) continue;
      worked = true;
      if (doorbell !== undefined) doorbell.busy = true;
    }
    return worked;
  }

  sleep(): void {
    for (const { poller } of this.active) poller.sleep?.();
  }

  unpark(doorbell: Doorbell): void {
    doorbell.busy = true;
    if (!doorbell.parked) return;
    doorbell.parked = false;
    this.board.setParked(doorbell.slot, false);
    this.active = [
      ...this.active,
      ...[...doorbell.pollers].map((poller) => ({ poller, doorbell })),
    ];
  }

  /** The doorbell's word will serve another peer, so a poller that is still here is never parked again. */
  retire(doorbell: Doorbell): void {
    this.unpark(doorbell);
    this.active = this.active.map((each) =>
      each.doorbell === doorbell ? { poller: each.poller, doorbell: undefined } : each,
    );
  }

  /** Parks the peers that have been idle since the last sweep. Says whether it found work instead. */
  sweep(now: number): boolean {
    if (now < this.nextSweep || this.active.length <= ALWAYS_POLLED) return false;
    this.nextSweep = now + SWEEP_MS;
    const idle = this.active.filter(({ doorbell }) => doorbell?.busy === false);
    for (const { doorbell } of this.active) if (doorbell !== undefined) doorbell.busy = false;
    if (idle.length === 0) return false;
    for (const { doorbell } of idle) {
      doorbell!.parked = true;
      this.board.setParked(doorbell!.slot, true);
    }
    this.active = this.active.filter(({ doorbell }) => doorbell?.parked !== true);
    // A peer may have written just before it could see the word.
    this.board.publish();
    const late = idle.filter(
      ({ poller, doorbell }) => doorbell!.pollers.has(poller) && poller.poll(),
    );
    for (const { doorbell } of late) this.unpark(doorbell!);
    return late.length > 0;
  }
}
