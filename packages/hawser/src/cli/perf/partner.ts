import { type ChildProcess, fork } from 'node:child_process';
import { type Context, HawserError, type Peer } from '@hawser/core';
import { open } from '../../index.js';
import type { Plan } from './plan.js';

const CLOSE_MS = 5000;

/** Sends the child our address over IPC. It holds a secret, so it must not go on a command line. */
function meet(context: Context, child: ChildProcess, plan: Plan): Promise<Peer> {
  return new Promise((resolve, reject) => {
    const fail = (why: string): void =>
      reject(new HawserError('HAWSER_UNREACHABLE', `The second process did not connect: ${why}`));
    child.on('message', fail);
    child.on('error', ({ message }) => fail(message));
    child.on('exit', (status, signal) => fail(`it ended with ${signal ?? String(status)}.`));
    child.send([plan.open, context.address]);
    context.accept().then(resolve, reject);
  });
}

/** Connects to the server, or else starts a second process, and runs `work` against it. */
export async function withPartner(
  plan: Plan,
  work: (context: Context, peer: Peer) => Promise<void>,
): Promise<void> {
  const context = await open(plan.open);
  let child: ChildProcess | undefined;
  try {
    let peer: Peer;
    if (plan.connect !== undefined) peer = await context.connect(plan.connect);
    else {
      const program = new URL('partner-process.js', import.meta.url);
      child = fork(program, { stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
      peer = await meet(context, child, plan);
    }
    await work(context, peer);
  } finally {
    // After a failure, messages may be left that nobody will receive.
    await context.close({ timeout: CLOSE_MS }).catch(() => undefined);
    if (child?.connected) child.disconnect();
  }
}
