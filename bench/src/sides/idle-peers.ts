import { randomBytes, randomFillSync } from 'node:crypto';
import type { IdlePeersJob } from './job.js';
import type { Sender } from './sender.js';
import { secondsEach } from './timing.js';

const CONNECTS_AT_ONCE = 16;

/** A whole round trip, while both contexts hold further connections that carry nothing. */
export async function timeAmongIdlePeers(
  sender: Sender,
  { idle, receiveOn }: IdlePeersJob,
  address: string,
): Promise<number> {
  const { context, peer } = sender;
  let left = idle;
  const connect = async (): Promise<void> => {
    while (left-- > 0) await context.connect(address);
  };
  await Promise.all([
    sender.ask('accept', idle),
    ...Array.from({ length: CONNECTS_AT_ONCE }, connect),
  ]);

  const inbox = receiveOn === 'peer' ? peer : context;
  const message = randomBytes(8);
  await sender.ask(receiveOn === 'peer' ? 'startEcho' : 'startContextEcho');
  return secondsEach(
    async (count) => {
      let echo: Buffer | undefined;
      for (let i = 0; i < count; i++) {
        await peer.send(message);
        echo = (await inbox.receive()).data;
      }
      if (!echo?.equals(message)) throw new Error('The echo is not the message.');
    },
    () => randomFillSync(message),
  );
}
