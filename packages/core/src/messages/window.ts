import { clearTimeout, setTimeout } from 'node:timers';
import { violation } from '../errors.js';
import { MESSAGE_OVERHEAD } from '../channel/packets.js';

const STALL_MS = 1000;
/**
 * Grants start this small and double up to a quarter of the window. V8 throws away compiled code on
 * reaching a branch that had never run, so both sides must have handled credit before it compiles them.
 */
const FIRST_GRANT = 1024;

export interface WindowEvents {
  grant(credit: number): void;
  /** The sender has waited a while for room, and nothing was received meanwhile. */
  stalled(): void;
}

/** The receiver's half of message credits: it bounds what is held for one peer. */
export class ReceiveWindow {
  /** The bytes that are held, plus those released whose credit has not been returned. */
  private used = 0;
  private freed = 0;
  private nextGrant: number;
  private senderBlocked = false;
  private stall: NodeJS.Timeout | undefined = undefined;

  constructor(
    readonly size: number,
    private readonly events: WindowEvents,
  ) {
    this.nextGrant = Math.min(FIRST_GRANT, size / 4);
  }

  hold(byteLength: number): void {
    this.used += byteLength + MESSAGE_OVERHEAD;
    if (this.used > this.size) throw violation('more messages than it had credit for');
  }

  release(byteLength: number): void {
    this.freed += byteLength + MESSAGE_OVERHEAD;
    if (this.senderBlocked || this.freed >= this.nextGrant) this.grant();
  }

  /** `cost` is the credit that the sender needs. */
  onBlocked(cost: number): void {
    // The sender reported a stall before our last credit reached it.
    if (cost > 0 && this.used + cost <= this.size) return;
    this.senderBlocked = true;
    if (this.freed > 0) this.grant();
    else this.watchForStall();
  }

  /** Call this too when a receive finds nothing to take. */
  watchForStall(): void {
    if (!this.senderBlocked) return;
    this.stall ??= setTimeout(() => {
      this.stall = undefined;
      this.events.stalled();
    }, STALL_MS).unref();
  }

  close(): void {
    this.senderBlocked = false;
    clearTimeout(this.stall);
    this.stall = undefined;
  }

  private grant(): void {
    const { freed } = this;
    this.used -= freed;
    this.nextGrant = Math.min(2 * this.nextGrant, this.size / 4);
    this.freed = 0;
    this.close();
    this.events.grant(freed);
  }
}
