import { Own } from './packets.js';

/** Few, since EFA does not guard a completion queue against its peers' writes. */
const CREDIT = 8;
const RETURNED_AT_ONCE = 4;

/**
 * Tells a peer that puts have landed, which wakes its `waitUntil`: by remote CQ data on the write
 * itself where that is one operation, or else by a packet after it. One notice covers all before it.
 */
export class Notices {
  private credit = CREDIT;
  private owed = false;
  private received = 0;

  /** `send` says whether there was room. If not, call `resume` when there is. */
  constructor(private readonly send: (word: number) => boolean) {}

  /** Whether a write may carry a notice. */
  spend(): boolean {
    if (this.credit === 0) return false;
    this.credit--;
    return true;
  }

  /** The write that carried one has failed, so the peer may never return its credit. */
  refund(): void {
    this.credit++;
  }

  /** A put that carried none has landed. */
  owe(): void {
    this.owed = true;
    this.resume();
  }

  onNotice(): void {
    this.received++;
    this.resume();
  }

  onCredit(): void {
    this.credit += RETURNED_AT_ONCE;
    this.resume();
  }

  resume(): void {
    while (this.received >= RETURNED_AT_ONCE && this.send(Own.noticed))
      this.received -= RETURNED_AT_ONCE;
    if (!this.owed || this.credit === 0 || !this.send(Own.written)) return;
    this.owed = false;
    this.credit--;
  }
}
