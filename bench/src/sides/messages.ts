import { randomBytes, randomFillSync } from 'node:crypto';
import { whole } from './contents.js';
import type { BulkJob } from './job.js';
import type { Sender } from './sender.js';
import { secondsEach } from './timing.js';

/** Awaiting one send in so many keeps the queue of the others short. */
const WINDOW = 1024;
/** As many as ucx_perftest keeps in flight. */
const BULK_WINDOW = 32;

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

/** The same, with each side sending from its handler. */
export async function timeHandlerPingPong(sender: Sender): Promise<number> {
  const { peer } = sender;
  const message = randomBytes(8);
  let left = 0;
  let finish: (intact: boolean) => void;
  peer.onMessage(0, ({ data }) => {
    if (--left > 0) void peer.send(message);
    else finish(data.equals(message));
  });
  await sender.ask('startHandlerEcho');
  const roundTrip = await secondsEach(
    async (count) => {
      left = count;
      const intact = new Promise<boolean>((resolve) => (finish = resolve));
      await peer.send(message);
      if (!(await intact)) throw new Error('The echo is not the message.');
    },
    () => randomFillSync(message),
  );
  return roundTrip / 2;
}

/** From one Buffer into another, and the clock runs until the receiver has had all. */
export async function timeBulk(sender: Sender, { bytes }: BulkJob): Promise<number> {
  const message = randomBytes(bytes);
  const seconds = await secondsEach(
    async (count) => {
      let left = count;
      const lane = async (): Promise<void> => {
        while (left-- > 0) await sender.peer.send(message);
      };
      const taken = sender.ask('takeInto', bytes, count, BULK_WINDOW);
      await Promise.all([taken, ...Array.from({ length: BULK_WINDOW }, lane)]);
    },
    () => randomFillSync(message),
  );
  await sender.verify(message, whole(bytes));
  return seconds;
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
