import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { Child, withChildren } from '../child.js';
import type { Placement } from '../cpus.js';
import { spreadOf } from '../statistics.js';
import { installedProgram } from './installed.js';

export interface StartJob {
  readonly work: 'start';
  /** The same program, without Hawser. */
  readonly bare: boolean;
}

const LISTENER = fileURLToPath(new URL('listener.js', import.meta.url));
const STARTS = 7;

/** The median time for a new process to get ready. It fails if that loads a device's library. */
export function runStart(job: StartJob, placement: Placement, timeoutMs: number): Promise<number> {
  return withChildren(async (children) => {
    const options = { cpus: placement.receiver, timeoutMs, ipc: true };
    const listener = new Child('the listener', [process.execPath, LISTENER], options);
    children.push(listener);
    const address = await Promise.race([once(listener.process, 'message'), listener.death()]);
    const command = [
      process.execPath,
      installedProgram(),
      ...(job.bare ? [] : (address as [string])),
    ];
    const seconds = [];
    for (let start = 0; start < STARTS; start++) {
      const child = new Child('node', command, { cpus: placement.sender, timeoutMs });
      children[1] = child;
      const fault = await child.ended;
      if (fault !== undefined) throw new Error(fault);
      seconds.push(Number(child.output) / 1000);
    }
    return spreadOf(seconds)!.median;
  });
}
