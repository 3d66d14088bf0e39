import { randomBytes, randomFillSync } from 'node:crypto';
import type { Sender } from './sender.js';
import { secondsEach } from './timing.js';

/** Awaiting one send in so many keeps the queue of the others short. */
const WINDOW = 1024;

/** Half a round trip, with every send and receive awaited on both sides. */
export async function timePingPong(sender: Sender): Promise<number> {
  const { peer } = sender;
  const message = randomBytes(8);
  await sender.ask('startEcho');
  const roundTrip = await secondsEach(
    async (count) => {
      let echo: Buffer | undefined;
      for (let i = 0; i < count; i++) {
        await peer.send(message);
        echo = (await peer.receive()).data;
      }
      if (!echo?.equals(message)) throw new Error('The echo is not the message.');
    },
    () => randomFillSync(message),
  );
  return roundTrip / 2;
}

/** The receiver takes them in a handler, as UCX's does, and the clock runs until it has had all. */
export async function timeMessageRate(sender: Sender): Promise<number> {
  const { peer } = sender;
  const message = randomBytes(8);
  await sender.ask('startCounting');
  return secondsEach(
    async (count) => {
      for (let i = 1; i <= count; i++) {
        const sent = peer.send(message);
        if (i % WINDOW === 0) await sent;
      }
      const arrived = await sender.ask('takeCount');
      const sum = Math.imul(count, message.readInt32LE(0) + message.readInt32LE(4));
      if (arrived.count !== count || arrived.sum !== sum) {
        throw new Error(`Messages were lost or changed: ${arrived.count} of ${count} arrived.`);
      }
    },
    () => randomFillSync(message),
  );
}
