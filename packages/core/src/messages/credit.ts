import { MESSAGE_OVERHEAD } from '../channel/packets.js';

/** The sender's half of message credits: how much more the peer has agreed to hold. */
export class Credit {
  available = 0;

  constructor(private readonly reportBlocked: (cost: number) => void) {}

  covers(byteLength: number): boolean {
    return this.available >= byteLength + MESSAGE_OVERHEAD;
  }

  /** Like `covers`, but tells the peer what is lacking. */
  request(byteLength: number): boolean {
    if (this.covers(byteLength)) return true;
    this.reportBlocked(byteLength + MESSAGE_OVERHEAD);
    return false;
  }

  spend(byteLength: number): void {
    this.available -= byteLength + MESSAGE_OVERHEAD;
  }
}
