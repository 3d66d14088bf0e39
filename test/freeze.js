import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** Stops a process. The signal alone is not enough: its threads run on until one of them takes it. */
export async function freeze(child) {
  const threads = `/proc/${child.pid}/task`;
  const runs = (id) => !/^State:\s+T/m.test(readFileSync(`${threads}/${id}/status`, 'utf8'));
  child.kill('SIGSTOP');
  while (runs(child.pid) || readdirSync(threads).some(runs)) await sleep(1);
}
