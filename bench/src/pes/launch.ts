import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Child, withChildren } from '../child.js';
import type { Placement } from '../cpus.js';

export interface PeJob {
  readonly work: 'pes';
  readonly library: 'hawser' | 'oshmem';
  readonly operation: 'put' | 'barrier' | 'sum';
}

const path = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));

export function whyNoOshmem(): string | undefined {
  const { stdout, error } = spawnSync('oshcc', [
    '-E',
    '-include',
    'shmem.h',
    '-x',
    'c',
    '/dev/null',
  ]);
  if (error === undefined && stdout.includes('shmem_init')) return undefined;
  return "Open MPI's OSHMEM was not found. Debian has it in openmpi-bin and libopenmpi-dev.";
}

function programFor({ library, operation }: PeJob, folder: string): string[] {
  if (library === 'hawser') return [process.execPath, path('hawser.js'), operation];
  const program = join(folder, 'oshmem');
  execFileSync('oshcc', ['-O2', '-o', program, path('../../src/pes/oshmem.c')]);
  return [program, operation];
}

/** Runs two PEs, of either library, under Open MPI's launcher. Gives rank 0's figure. */
export async function runPes(job: PeJob, placement: Placement, timeoutMs: number): Promise<number> {
  const cwd = await mkdtemp(join(tmpdir(), 'hawser-bench-'));
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(HAWSER|SHMEM)_/.test(name)),
  );
  return withChildren(async (children) => {
    const program = programFor(job, cwd);
    const pe = (cpus: string | undefined): string[] => [
      '-n',
      '1',
      ...(cpus ? ['taskset', '-c', cpus] : []),
      ...program,
    ];
    // With osc/rdma, OSHMEM 4.1 crashes in shmem_finalize. Its own timeout takes the PEs along.
    const flags = `--allow-run-as-root --oversubscribe --bind-to none --mca osc ^rdma --timeout ${Math.ceil(timeoutMs / 1000)}`;
    const command = [
      'oshrun',
      ...flags.split(' '),
      ...pe(placement.sender),
      ':',
      ...pe(placement.receiver),
    ];
    const child = new Child('oshrun', command, {
      cpus: undefined,
      cwd,
      env,
      timeoutMs: timeoutMs + 5000,
    });
    children.push(child);
    const fault = await child.ended;
    const figure = Number(/^figure (\S+)/m.exec(child.output)?.[1]);
    if (fault === undefined && figure > 0) return figure;
    throw new Error(fault ?? 'the PEs printed no figure');
  }).finally(() => rm(cwd, { recursive: true, force: true }));
}
