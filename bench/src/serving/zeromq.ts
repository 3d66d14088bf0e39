import { Dealer } from 'zeromq';
import type { ServingJob } from '../sides/job.js';
import { type Caller, callerOf, SOCKET, startWorker } from './caller.js';

/** A call is two frames: its id, type and shape as JSON, and its bytes. */
export async function connect(job: ServingJob): Promise<Caller> {
  const socket = new Dealer();
  await socket.bind(`ipc://${SOCKET}`);
  const waiting = new Map<number, (sum: number) => void>();
  void (async () => {
    for (;;) {
      const { id, sum } = JSON.parse(String((await socket.receive())[0])) as Record<string, number>;
      waiting.get(id!)!(sum!);
      waiting.delete(id!);
    }
  })();
  let lastId = 0;
  // A socket takes one send at a time.
  let sending = Promise.resolve();
  const send = (bytes: Buffer): Promise<number> =>
    new Promise((resolve) => {
      const head = JSON.stringify({ id: ++lastId, dtype: 'uint32', shape: [bytes.length / 4] });
      waiting.set(lastId, resolve);
      sending = sending.then(() => socket.send([head, bytes]));
    });
  return { worker: startWorker(job), ...callerOf(job, send) };
}
