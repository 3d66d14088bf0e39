import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { Child, withChildren } from '../child.js';
import type { Placement } from '../cpus.js';
import { python, pythonEnv } from '../python/worker.js';

/** Pages into another process's tensor, by PyTorch's indexing, the driver's batch call or Python's Hawser. */
export interface TorchJob {
  readonly work: 'torch';
  readonly how: 'indexed' | 'batch' | 'hawser';
  readonly pageBytes: number;
  readonly pages: number;
  readonly poolBytes: number;
}

/** One contiguous copy between a GPU and memory from cuMemHostAlloc, by the driver alone. */
export interface PinnedJob {
  readonly work: 'pinned';
  readonly towards: 'gpu' | 'host';
  readonly bytes: number;
}

const PROBE = 'import importlib.util as u, sys; sys.exit(u.find_spec("torch") is None)';

export function whyNoTorch(): string | undefined {
  if (spawnSync(python, ['-c', PROBE]).status === 0) return undefined;
  return `${python} has no PyTorch. Install it with pip install torch.`;
}

export function runReference(
  job: TorchJob | PinnedJob,
  placement: Placement,
  timeoutMs: number,
): Promise<number> {
  const [name, ...args] =
    job.work === 'torch'
      ? ['pages.py', job.how, job.pageBytes, job.pages, job.poolBytes]
      : ['pinned.py', job.towards, job.bytes];
  const program = fileURLToPath(new URL(`../../src/gpu/${name}`, import.meta.url));
  return withChildren(async (children) => {
    const child = new Child(name, [python, program, ...args.map(String)], {
      cpus: placement.sender,
      env: pythonEnv(),
      timeoutMs,
    });
    children.push(child);
    const fault = await child.ended;
    const figure = Number(/^figure (\S+)/m.exec(child.output)?.[1]);
    if (fault === undefined && figure > 0) return figure;
    throw new Error(fault ?? `${name} printed no figure`);
  });
}
