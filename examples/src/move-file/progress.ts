const QUIET_MS = 1000;

/** Works through `total` units a step at a time, and shows how far it is if that takes long. */
export async function inSteps(
  label: string,
  total: number,
  step: number,
  work: (start: number, length: number) => Promise<void>,
): Promise<void> {
  const { stderr } = process;
  let done = 0;
  const timer = setInterval(() => {
    const line = `${label}: ${Math.floor((100 * done) / total)}%`;
    stderr.write(stderr.isTTY ? `\r${line}` : `${line}\n`);
  }, QUIET_MS);
  try {
    for (; done < total; done += step) await work(done, Math.min(step, total - done));
  } finally {
    clearInterval(timer);
    if (stderr.isTTY) stderr.write('\r\x1b[K');
  }
}
