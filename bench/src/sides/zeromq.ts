import { randomBytes, randomFillSync } from 'node:crypto';
import { resolve } from 'node:path';
import { Pair } from 'zeromq';
import { secondsEach } from './timing.js';

export async function receive(_job: unknown, announce: (address: string) => void): Promise<never> {
  const socket = new Pair();
  const address = `ipc://${resolve('zeromq.sock')}`;
  await socket.bind(address);
  announce(address);
  for (;;) await socket.send((await socket.receive())[0]!);
}

/** Half a round trip of 8 bytes. */
export async function send(_job: unknown, address: string): Promise<number> {
  const socket = new Pair();
  socket.connect(address);
  const message = randomBytes(8);
  const roundTrip = await secondsEach(
    async (count) => {
      let echo: Buffer | undefined;
      for (let i = 0; i < count; i++) {
        await socket.send(message);
        echo = (await socket.receive())[0];
      }
      if (!echo?.equals(message)) throw new Error('The echo is not the message.');
    },
    () => randomFillSync(message),
  );
  return roundTrip / 2;
}
