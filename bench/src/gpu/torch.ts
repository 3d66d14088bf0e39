import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { Child, withChildren } from '../child.js';
import type { Placement } from '../cpus.js';
import { python } from '../python/worker.js';

/** Pages into another process's tensor, by PyTorch's indexing or by the driver's batch call. */
export interface TorchJob {
  readonly work: 'torch';
  readonly how: 'indexed' | 'batch';
  readonly pageBytes: number;
  readonly pages: number;
  readonly poolBytes: number;
}

const PROGRAM = fileURLToPath(new URL('../../src/gpu/pages.py', import.meta.url));
const PROBE = 'import importlib.util as u, sys; sys.exit(u.find_spec("torch") is None)';

export function whyNoTorch(): string | undefined {
  if (spawnSync(python, ['-c', PROBE]).status === 0) return undefined;
  return `${python} has no PyTorch. Install it with pip install torch.`;
}

export function runTorch(job: TorchJob, placement: Placement, timeoutMs: number): Promise<number> {
  const args = [job.how, job.pageBytes, job.pages, job.poolBytes].map(String);
  return withChildren(async (children) => {
    const child = new Child('PyTorch', [python, PROGRAM, ...args], {
      cpus: placement.sender,
      timeoutMs,
    });
    children.push(child);
    const fault = await child.ended;
    const figure = Number(/^figure (\S+)/m.exec(child.output)?.[1]);
    if (fault === undefined && figure > 0) return figure;
    throw new Error(fault ?? 'PyTorch printed no figure');
  });
}
