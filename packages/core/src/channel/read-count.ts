// Only the peer's event loop answers a flush. If that is busy, its agent can still say how many packets
// it had read before, and a flush has no need to wait for those.
import { clearTimeout, setTimeout } from 'node:timers';
import { ignore } from '../errors.js';
import { HostBlock } from '../memory/block.js';
import { ViewPlace } from '../memory/places.js';
import { UNSTOPPABLE } from '../progress/cancellation.js';
import type { Agent } from '../provider/agent.js';
import { contiguous } from '../transfer/plans.js';
import type { Emulation } from './emulation.js';
import { messageExposure } from './requests.js';

/** No message and no loan has the id 0. */
const EXPOSURE = messageExposure(0);
const LONGEST_PAUSE_MS = 64;

/** How many of a channel's packets have been read here, where the peer's agent can get it. */
export class ReadCount {
  readonly word: Float64Array;
  private readonly block: HostBlock;

  constructor(private readonly agent: Agent) {
    const allocation = agent.allocate(8);
    this.block = new HostBlock(allocation);
    this.word = new Float64Array(this.block.whole()!.buffer);
    agent.expose(EXPOSURE, { allocation, offset: 0, byteLength: 8 }, 'read', false);
  }

  close(): void {
    this.agent.withdraw(EXPOSURE);
    this.block.release();
  }
}

/** Resolves when `flushed` does, or when the peer is seen to have read so many packets. */
export function untilRead(
  short: Emulation,
  packets: number,
  flushed: Promise<void>,
): Promise<void> {
  return new Promise((resolve, reject) => {
    let timer: NodeJS.Timeout | undefined;
    const look = (pause: number): void => {
      const word = new Float64Array(1);
      const target = new ViewPlace(new Uint8Array(word.buffer));
      const onRead = (): void => {
        if (word[0]! >= packets) resolve();
        else if (timer !== undefined) lookIn(Math.min(2 * pause, LONGEST_PAUSE_MS));
      };
      // If the channel has failed, so does the flush.
      short
        .port(EXPOSURE)
        .read(target, contiguous(0, 0, 8), UNSTOPPABLE)
        .then(onRead, ignore);
    };
    const lookIn = (pause: number): void => void (timer = setTimeout(look, pause, pause).unref());
    lookIn(1);
    void flushed.then(resolve, reject).then(() => {
      clearTimeout(timer);
      timer = undefined;
    });
  });
}
