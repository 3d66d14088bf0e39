import { pacer } from './pacer.js';

const LONG_SPIN_MS = 1;
/** So many overdue spins in a row, each soon after the last, show a quick exchange with the peer. */
const STREAK = 3;

// For the whole event loop, since a long spin delays everything else on it.
let millisecondsLeft = 250;
let missesLeft = 32;

/**
 * Lets one peer's spins run longer for a while. Until V8 has compiled a program, its peer answers in tens
 * of microseconds. A short spin would miss each time, and V8 would compile the waiting path as well.
 */
export class WarmUp {
  private streak = 0;
  private lastStart = 0;
  private lastLook = 0;

  /** Whether a spin that began at `start`, and has used up its usual time, should go on. */
  goesOn(start: number, now: number): boolean {
    if (millisecondsLeft <= 0 || missesLeft <= 0) return false;
    if (start !== this.lastStart) {
      this.streak = start - this.lastLook < 10 * LONG_SPIN_MS ? this.streak + 1 : 0;
      this.lastStart = this.lastLook = start;
    }
    if (this.streak < STREAK) return false;
    millisecondsLeft -= Math.min(now - this.lastLook, LONG_SPIN_MS);
    this.lastLook = now;
    pacer.charge(16 << 10);
    if (now - start < LONG_SPIN_MS) return true;
    missesLeft--;
    return false;
  }
}
