import { whole } from './contents.js';
import type { GetJob } from './job.js';
import type { Sender } from './sender.js';
import { secondsEach } from './timing.js';

/** Each get is awaited. */
export async function timeGets(sender: Sender, { bytes, busy }: GetJob): Promise<number> {
  const target = Buffer.alloc(bytes);
  const remote = await sender.target(bytes);
  if (busy) await sender.ask('keepBusy');
  const seconds = await secondsEach(
    async (count) => {
      for (let i = 0; i < count; i++) await remote.get(target);
    },
    () => sender.ask('randomize', whole(bytes)),
  );
  await sender.verify(target, whole(bytes));
  return seconds;
}
