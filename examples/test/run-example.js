import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

/**
 * Runs an example in a process group of its own, which tells whether it left a process behind.
 *
 * @param {string} program
 * @param {string[]} [args]
 * @param {NodeJS.ProcessEnv} [env]
 */
export async function runExample(program, args = [], env = {}) {
  const path = fileURLToPath(new URL(`../dist/${program}`, import.meta.url));
  const child = spawn(process.execPath, [path, ...args], {
    env: { ...process.env, ...env },
    detached: true,
    timeout: 100_000,
  });
  const [stdout, stderr] = [text(child.stdout), text(child.stderr)];
  const [status] = await once(child, 'exit');
  const leftBehind = killGroup(Number(child.pid));
  return { status, leftBehind, stdout: await stdout, stderr: await stderr };
}

/** @param {number} leader */
function killGroup(leader) {
  try {
    return process.kill(-leader, 'SIGKILL');
  } catch {
    return false;
  }
}
