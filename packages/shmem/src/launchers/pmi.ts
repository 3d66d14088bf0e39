import { fstatSync, writeSync } from 'node:fs';
import { clearTimeout, setTimeout } from 'node:timers';
import { pause } from '../limits.js';
import { type Launcher, unreachable } from './launcher.js';
import { PmiSocket } from './pmi-socket.js';
import { formatLine, fromParts, MIN_PART_LENGTH, toParts } from './pmi-wire.js';

/** Slurm refuses values well short of the 1,024 characters that it announces. */
const MAX_PART_LENGTH = 768;
/** A descriptor that was inherited by mistake may never answer. */
const HANDSHAKE_MS = 30_000;
const ANSWER_MS = 200;

function count(env: NodeJS.ProcessEnv, name: string, below = Infinity): number {
  const text = env[name] ?? '';
  if (/^\d+$/.test(text) && Number(text) < below) return Number(text);
  throw new Error(`${name} is ${text === '' ? 'not set' : `'${text}'`}`);
}

async function handshake(socket: PmiSocket): Promise<{ kvsname: string; partLength: number }> {
  const timer = setTimeout(() => socket.close(), HANDSHAKE_MS);
  try {
    await socket.request('init', { pmi_version: 1, pmi_subversion: 1 });
    const limit = Number((await socket.request('get_maxes')).vallen_max ?? Infinity);
    if (!(limit > MIN_PART_LENGTH)) throw new Error(`its values hold ${limit} characters`);
    const { kvsname = '' } = await socket.request('get_my_kvsname');
    return { kvsname, partLength: Math.min(limit - 1, MAX_PART_LENGTH) };
  } catch (error) {
    socket.close();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

async function join(env: NodeJS.ProcessEnv): Promise<Launcher> {
  const size = count(env, 'PMI_SIZE');
  const rank = count(env, 'PMI_RANK', size);
  const socket = new PmiSocket(count(env, 'PMI_FD'));
  // Otherwise a child process, or a later `init`, would take some other descriptor for the
  // launcher's.
  delete env.PMI_FD;
  const { kvsname, partLength } = await handshake(socket);
  const keyOf = (owner: number, part: number): string => `hawser-${owner}-${part}`;
  const here = env.MPI_LOCALNRANKS;
  const launcher: Launcher = {
    rank,
    size,
    oneHost: size === 1 || (here ? Number(here) === size : env.SLURM_STEP_NUM_NODES === '1'),
    async publish(whole) {
      for (const [part, value] of toParts(whole, partLength).entries()) {
        await socket.request('put', { kvsname, key: keyOf(rank, part), value });
      }
    },
    async fence() {
      await socket.request('barrier_in');
    },
    lookUp: (owner) =>
      fromParts(
        async (part) =>
          (await socket.request('get', { kvsname, key: keyOf(owner, part) })).value ?? '',
      ),
    async finish() {
      launcher.onLost = undefined;
      await socket.request('finalize');
      socket.close();
    },
    abort: (exitcode) => socket.tell('abort', { exitcode }),
  };
  socket.onClose = () => launcher.onLost?.('its launcher is gone');
  return launcher;
}

export function joinPmi(env: NodeJS.ProcessEnv): Promise<Launcher> {
  return join(env).catch((cause: unknown) => {
    const remedy =
      'Start node directly: npm and npx close the descriptor. To run as one PE, unset the PMI_ variables.';
    throw unreachable('PMI_FD', cause, remedy);
  });
}

/**
 * Gives a function that aborts the job from a process that has not yet spoken to its launcher.
 * MPICH and Slurm assume that such a process does not use PMI, and leave the others waiting when it
 * exits.
 */
export function abortBeforeHandshake(
  env: NodeJS.ProcessEnv,
): ((status: number) => void) | undefined {
  if (!/^\d+$/.test(env.PMI_FD ?? '') || !(Number(env.PMI_SIZE) > 1)) return undefined;
  const fd = Number(env.PMI_FD);
  return (exitcode) => {
    if (!fstatSync(fd, { bigint: true }).isSocket()) return;
    writeSync(fd, formatLine({ cmd: 'init', pmi_version: 1, pmi_subversion: 1 }));
    // A launcher takes one request at a time.
    pause(ANSWER_MS);
    writeSync(fd, formatLine({ cmd: 'abort', exitcode }));
  };
}
