import type { Context, Peer, Region } from 'hawser';

export const WIDTH = 4096;
export const ROW_BYTES = WIDTH * Float32Array.BYTES_PER_ELEMENT;
const ROWS = 32;
/** While the worker is at one batch, the results of the other are being sent. */
const SLOTS = 2;

export interface Job {
  readonly row: Uint8Array;
  /** The result is the worker's own memory, which stays as it is until this settles. */
  reply(result: Uint8Array): Promise<void>;
  fail(error: unknown): void;
}

/** Hands whatever has gathered to the worker, as soon as a slot is free. */
export class Batcher {
  batches = 0;
  private readonly waiting: Job[] = [];
  private readonly freeSlots = [...Array(SLOTS).keys()];

  private constructor(
    private readonly peer: Peer,
    private readonly requests: Region,
    private readonly results: Region,
  ) {}

  static async start(context: Context, peer: Peer): Promise<Batcher> {
    const requests = context.allocate(SLOTS * ROWS * ROW_BYTES);
    const key = requests.export({ access: 'read' });
    await peer.send(Buffer.from(JSON.stringify({ key, slots: SLOTS, rows: ROWS, width: WIDTH })));
    const results = await peer.attach((await peer.receive()).data.toString());
    return new Batcher(peer, requests, await results.map());
  }

  add(job: Job): void {
    this.waiting.push(job);
    if (this.freeSlots.length > 0) void this.work(this.freeSlots.pop()!);
  }

  private async work(slot: number): Promise<void> {
    const { peer, requests, results, waiting } = this;
    const start = (index: number): number => (slot * ROWS + index) * ROW_BYTES;
    while (waiting.length > 0) {
      const jobs = waiting.splice(0, ROWS);
      jobs.forEach(({ row }, i) => requests.bytes.set(row, start(i)));
      try {
        await peer.send(Uint32Array.of(jobs.length), { tag: slot });
        await peer.receive({ tag: slot });
        this.batches++;
        await Promise.all(
          jobs.map((job, i) => job.reply(results.bytes.subarray(start(i), start(i + 1)))),
        );
      } catch (error) {
        for (const job of jobs) job.fail(error);
      }
    }
    this.freeSlots.push(slot);
  }
}
