import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Child, withChildren } from './child.js';
import type { Placement } from './cpus.js';
import { withLinks } from './links.js';
import type { Job } from './sides/job.js';

const SIDE = fileURLToPath(new URL('sides/main.js', import.meta.url));

/** Runs a job in two fresh Node processes, and gives the sender's figure. */
export function runPair(job: Job, placement: Placement, timeoutMs: number): Promise<number> {
  const links = 'links' in job ? job.links : undefined;
  if (links === undefined) return runSides(job, placement, timeoutMs, () => []);
  return withLinks(links, (prefix) => runSides(job, placement, timeoutMs, prefix));
}

async function runSides(
  job: Job,
  placement: Placement,
  timeoutMs: number,
  prefix: (role: keyof Placement) => string[],
): Promise<number> {
  // Settings stay at their defaults: no variables, and a folder with no configuration file.
  const cwd = await mkdtemp(join(tmpdir(), 'hawser-bench-'));
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !name.startsWith('HAWSER_')),
  );
  const start = (role: keyof Placement): Child =>
    new Child(`the ${role}`, [...prefix(role), process.execPath, SIDE, role, JSON.stringify(job)], {
      cpus: placement[role],
      ipc: true,
      cwd,
      env,
      timeoutMs,
    });

  return withChildren(async (children) => {
    const [receiver, sender] = [start('receiver'), start('sender')];
    children.push(receiver, sender);
    const reportOf = async <T>(child: Child): Promise<T> => {
      const deaths = children.map((each) => each.death());
      return (await Promise.race([once(child.process, 'message'), ...deaths]))[0] as T;
    };
    sender.process.send((await reportOf<{ address: string }>(receiver)).address);
    return (await reportOf<{ figure: number }>(sender)).figure;
  }).finally(() => rm(cwd, { recursive: true, force: true }));
}
