/** V8's compiler shares a pinned process's core, and is still at work after a second. */
const WARM_UP_MS = 2000;
const WARM_UP_RUN_MS = 100;
const TIMED_MS = 1000;

/**
 * Gives the seconds that one operation takes. `run` does so many, and resolves when their data has
 * arrived. `renew` changes the data after the warm-up, so that a later check proves the timed run.
 */
export async function secondsEach(
  run: (count: number) => Promise<void>,
  renew: () => unknown,
  { warmUpMs, timedMs } = { warmUpMs: WARM_UP_MS, timedMs: TIMED_MS },
): Promise<number> {
  const msEach = async (count: number): Promise<number> => {
    const start = performance.now();
    await run(count);
    return (performance.now() - start) / count;
  };
  // The first operation faults pages in, and says nothing of the pace.
  await run(1);
  let estimate = 0;
  for (let count = 2, spent = 0; spent < warmUpMs;) {
    estimate = await msEach(count);
    spent += estimate * count;
    if (estimate * count < WARM_UP_RUN_MS) count *= 2;
  }
  await renew();
  return (await msEach(Math.max(4, Math.ceil(timedMs / estimate)))) / 1000;
}

/** Gives a function that ends the watch, and tells the longest gap of a 1 ms timer, in seconds. */
export function watchLoop(): () => number {
  let longest = 0;
  let last = performance.now();
  const look = (): void => {
    const now = performance.now();
    longest = Math.max(longest, now - last);
    last = now;
  };
  const timer = setInterval(look, 1);
  return () => {
    clearInterval(timer);
    look();
    return longest / 1000;
  };
}
