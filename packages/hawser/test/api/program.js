// Runs a function, which must use nothing from its own file, in another process or thread.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { Worker } from 'node:worker_threads';

const hawser = new URL('../../dist/index.js', import.meta.url).href;

function script(program, input) {
  return `import('${hawser}').then(({ open }) => (${program})(open, ${JSON.stringify(input)}))`;
}

export function start(t, program, input, { flags = [], env = {}, prefix = [] } = {}) {
  const [command, ...args] = [...prefix, process.execPath, ...flags, '-e', script(program, input)];
  const child = spawn(command, args, { env: { ...process.env, ...env } });
  t.teardown(() => child.kill('SIGKILL'));
  const ended = Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]).then(
    ([[status], stdout, stderr]) => ({ status, stdout, stderr }),
  );
  return { child, ended };
}

export function startWorker(t, program, input) {
  const worker = new Worker(script(program, input), { eval: true, execArgv: [] });
  t.teardown(() => worker.terminate());
  return worker;
}
