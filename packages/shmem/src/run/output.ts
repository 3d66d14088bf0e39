import type { Readable, Writable } from 'node:stream';

/** An unfinished line is forwarded after this long, or at this length. */
const MAX_HELD_MS = 100;
const MAX_HELD_BYTES = 1 << 20;

/** Passes output on in whole lines, so that those of different PEs do not mix. */
export function forwardLines(from: Readable, to: Writable): void {
  let held: Buffer = Buffer.alloc(0);
  let timer: NodeJS.Timeout | undefined;
  const pass = (length: number): void => {
    clearTimeout(timer);
    if (length > 0) {
      from.pause();
      // A write that fails also calls back, so a PE does not block once its output's reader has
      // gone.
      to.write(held.subarray(0, length), () => {
        from.resume();
        wait();
      });
      held = held.subarray(length);
    } else {
      wait();
    }
  };
  const wait = (): void => {
    clearTimeout(timer);
    const unfinished = held;
    const giveUp = (): void => {
      if (held === unfinished) pass(held.length);
    };
    // If this process was held up, the rest of the line may be waiting to be read.
    if (held.length > 0) timer = setTimeout(() => setImmediate(giveUp), MAX_HELD_MS);
  };
  from.on('data', (chunk: Buffer) => {
    held = Buffer.concat([held, chunk]);
    pass(held.length > MAX_HELD_BYTES ? held.length : held.lastIndexOf('\n') + 1);
  });
  from.on('close', () => pass(held.length));
}
