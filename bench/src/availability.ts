import { spawnSync } from 'node:child_process';
import { STAND_IN, whyNoPingPong } from './fabric/pingpong.js';
import { whyNoTorch } from './gpu/references.js';
import { whyNoLinks } from './links.js';
import { whyNoOshmem } from './pes/launch.js';
import { whyNoPython } from './python/worker.js';
import type { Contender } from './row.js';

const PROBES = {
  gpu: `const { open } = await import(${JSON.stringify(import.meta.resolve('hawser'))});
    const context = await open();
    context.allocate(1, { memory: 'cuda' });
    await context.close();`,
  fabric: `const { open } = await import(${JSON.stringify(import.meta.resolve('hawser'))});
    await open({ transports: 'efa', strict: true, settings: { efa: ${JSON.stringify(STAND_IN)} } });`,
  zeromq: `await import('zeromq');`,
};

const reasons = new Map<keyof typeof PROBES, string | undefined>();

/** Tries in another process, so that this one holds no GPU context while others are timed. */
function whyNo(what: keyof typeof PROBES, timeout: number): string | undefined {
  if (!reasons.has(what)) {
    const script = `try { ${PROBES[what]} } catch (error) { console.log(error.message); }`;
    const { stdout } = spawnSync(process.execPath, ['--input-type=module', '-e', script], {
      cwd: new URL('.', import.meta.url),
      encoding: 'utf8',
      killSignal: 'SIGKILL',
      timeout,
    });
    // A probe that crashes gives no reason, so the row runs and shows the crash.
    reasons.set(what, stdout.split('\n')[0] || undefined);
  }
  return reasons.get(what);
}

/** Why a contender cannot run here, if it cannot. */
export function whySkipped(
  contender: Contender,
  ucx: string | undefined,
  timeoutMs: number,
): string | undefined {
  if ('ucx' in contender) return ucx === undefined ? 'ucx_perftest was not found.' : undefined;
  if (contender.job.work === 'pes') return whyNoOshmem();
  if (contender.job.work === 'start') return undefined;
  if (contender.job.work === 'torch') return whyNoTorch();
  if (contender.job.work === 'pinned') return whyNo('gpu', timeoutMs);
  if (contender.job.work === 'python') return whyNoPython();
  if (contender.job.work === 'serving')
    return whyNoPython({ hawser: 'numpy', zeromq: 'zmq', grpc: 'grpc' }[contender.job.through]);
  if (contender.job.work === 'fi_pingpong') return whyNoPingPong();
  if (contender.job.work === 'zeromq') return whyNo('zeromq', timeoutMs);
  if (contender.job.transport === 'efa') return whyNo('fabric', timeoutMs);
  if ('links' in contender.job) return whyNoLinks();
  return contender.job.transport === 'cuda-ipc' || 'memory' in contender.job
    ? whyNo('gpu', timeoutMs)
    : undefined;
}
