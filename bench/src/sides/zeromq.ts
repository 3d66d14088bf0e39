import { randomBytes, randomFillSync } from 'node:crypto';
import { resolve } from 'node:path';
import { Pair } from 'zeromq';
import type { ZeromqJob } from './job.js';
import { secondsEach } from './timing.js';

const END = Buffer.alloc(0);

/** Answers an empty message with how many came before it, and the last of them. */
async function count(socket: Pair): Promise<never> {
  for (let arrived = 0, last: Buffer = END; ;) {
    const data = (await socket.receive())[0]!;
    if (data.length === 0) await socket.send([String(arrived), last]);
    arrived = data.length === 0 ? 0 : arrived + 1;
    last = data;
  }
}

export async function receive(job: ZeromqJob, announce: (address: string) => void): Promise<never> {
  const socket = new Pair();
  const address = `ipc://${resolve('zeromq.sock')}`;
  await socket.bind(address);
  announce(address);
  if (job.measure === 'message-rate') return count(socket);
  for (;;) await socket.send((await socket.receive())[0]!);
}

async function pingPong(socket: Pair, message: Buffer, times: number): Promise<void> {
  let echo: Buffer | undefined;
  for (let i = 0; i < times; i++) {
    await socket.send(message);
    echo = (await socket.receive())[0];
  }
  if (!echo?.equals(message)) throw new Error('The echo is not the message.');
}

async function stream(socket: Pair, message: Buffer, times: number): Promise<void> {
  for (let i = 0; i < times; i++) await socket.send(message);
  await socket.send(END);
  const [arrived, last] = await socket.receive();
  if (Number(arrived) !== times || !last?.equals(message)) {
    throw new Error('Messages were lost or changed.');
  }
}

/** Half a round trip of 8 bytes, or one message's share of a stream of them. */
export async function send({ measure }: ZeromqJob, address: string): Promise<number> {
  const socket = new Pair();
  socket.connect(address);
  const message = randomBytes(8);
  const run = measure === 'ping-pong' ? pingPong : stream;
  const seconds = await secondsEach(
    (times) => run(socket, message, times),
    () => randomFillSync(message),
  );
  return measure === 'ping-pong' ? seconds / 2 : seconds;
}
