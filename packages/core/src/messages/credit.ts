import { MESSAGE_OVERHEAD } from '../channel/packets.js';

/** The sender's half of message credits: how much more the peer has agreed to hold. */
export class Credit {
  available = 0;
  /** Whether the last request was for more than there is. */
  short = false;

  constructor(private readonly reportBlocked: (cost: number) => void) {}

  covers(byteLength: number): boolean {
    return this.available >= byteLength + MESSAGE_OVERHEAD;
  }

  /** Like `covers`, but tells the peer what is lacking. */
  request(byteLength: number): boolean {
    this.short = !this.covers(byteLength);
    if (!this.short) return true;
    this.reportBlocked(byteLength + MESSAGE_OVERHEAD);
    return false;
  }

  spend(byteLength: number): void {
    this.available -= byteLength + MESSAGE_OVERHEAD;
  }
}
