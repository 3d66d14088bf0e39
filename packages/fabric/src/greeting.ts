import { clearTimeout, setTimeout } from 'node:timers';
import { HawserError, type PeerLink } from '@hawser/core/provider';
import type { Profile } from './profile.js';

const SENT = 'sent';

/** Finds out whether packets get through: each side sends one, and waits for the other's. */
export class Greeting {
  private readonly sent: Promise<undefined>;
  private readonly heard: Promise<void>;
  private onSent!: (nothing: undefined) => void;
  onHello!: () => void;
  onFailure!: (error: HawserError) => void;

  constructor(private readonly link: PeerLink) {
    this.sent = new Promise((resolve) => (this.onSent = resolve));
    this.heard = new Promise(
      (resolve, reject) => ([this.onHello, this.onFailure] = [resolve, reject]),
    );
    // It may fail before anyone waits for it.
    this.heard.catch(() => undefined);
    link.handle(SENT, () => this.sent);
  }

  /** Call it once our own has been sent. `poll` has a last look, in case this thread was held up. */
  async hear({ settings, networkAdvice }: Profile, poll: () => void): Promise<void> {
    const timeout = settings.connectTimeout;
    let timer: NodeJS.Timeout | undefined;
    this.onSent(undefined);
    try {
      // The clock starts once the peer has sent its own, however busy it is until then.
      await Promise.race([this.link.request(SENT, null), this.heard]);
      timer = setTimeout(() => {
        poll();
        const message = `No packet came from the peer within ${timeout} ms. ${networkAdvice}`;
        this.onFailure(new HawserError('HAWSER_UNREACHABLE', message));
      }, timeout);
      await this.heard;
    } finally {
      clearTimeout(timer);
    }
  }
}
