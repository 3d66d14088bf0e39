import { HawserError, invalid, type Secret } from '@hawser/core';
import type { LoadedSettings } from '@hawser/core/settings';
import { checkCount, checkRank } from '../arguments.js';
import { show } from '../errors.js';

/** Describes a job that no MPI launcher started. Each of these replaces its variable. */
export interface JobOptions {
  /** This PE's number, from 0. `RANK` by default. */
  readonly rank?: number;
  /** How many PEs there are. `WORLD_SIZE` by default. */
  readonly size?: number;
  /** Where PE 0 listens, and the others find it. `MASTER_ADDR` and `MASTER_PORT` by default. */
  readonly rendezvous?: { readonly host: string; readonly port: number };
  /** The same on every PE. `HAWSER_JOB_SECRET` by default. A job on several hosts needs one. */
  readonly secret?: Secret;
}

export interface DescribedJob {
  readonly rank: number;
  readonly size: number;
  readonly host: string;
  readonly port: number;
  readonly secret: Secret | undefined;
  readonly oneHost: boolean;
  /** Whether the PEs meet at a socket file, which needs neither a secret nor a free port. */
  readonly byFile: boolean;
}

const MAX_PES = 65_536;
const MAX_PORT = 65_535;
const LOOPBACK = /^(localhost\.?|127(\.\d+){3}|\[?::1\]?)$/i;

const wrong = (message: string): HawserError => new HawserError('HAWSER_CONFIG', message);

/** An environment file may leave quotes, or a carriage return, around a value. */
function textOf(env: NodeJS.ProcessEnv, name: string): string | undefined {
  const text = env[name]?.trim().replace(/^(["'])(.*)\1$/, '$2');
  return text === '' ? undefined : text;
}

function required(env: NodeJS.ProcessEnv, name: string): string {
  const text = textOf(env, name);
  if (text !== undefined) return text;
  throw wrong(
    `This process is one of a job, but ${name} is not set. Set RANK, WORLD_SIZE, MASTER_ADDR and MASTER_PORT, or give init rank, size and rendezvous; or, to run as one PE, unset them all.`,
  );
}

function numberOf(env: NodeJS.ProcessEnv, name: string, least: number, most: number): number {
  const text = required(env, name);
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw wrong(`${name} is ${show(text)}. It takes a whole number from ${least} to ${most}.`);
}

/**
 * Whether the options describe a job, or the variables do and no MPI launcher started this process.
 */
export function isDescribed(
  { rank, size, rendezvous }: JobOptions,
  env: NodeJS.ProcessEnv,
): boolean {
  if ((rank ?? size ?? rendezvous) !== undefined) return true;
  const has = (name: string): boolean => textOf(env, name) !== undefined;
  if (!has('WORLD_SIZE') && !(has('RANK') && has('MASTER_ADDR'))) return false;
  // srun often starts one torchrun on each node, whose workers inherit srun's variables.
  return has('TORCHELASTIC_RUN_ID') || !['PMI_FD', 'PMIX_RANK', 'PMIX_NAMESPACE'].some(has);
}

function checkRendezvous(given: unknown): { host: string; port: number } {
  const { host, port } = { ...(given as object) } as Record<string, unknown>;
  const isPort = Number.isInteger(port) && (port as number) > 0 && (port as number) <= MAX_PORT;
  if (typeof host === 'string' && isPort) return { host: host.trim(), port: port as number };
  throw invalid(`rendezvous takes { host, port }, with a port from 1 up, not ${show(given)}.`);
}

/** Gives `undefined` for a job of one PE, which needs no rendezvous. */
export function describeJob(
  options: JobOptions,
  env: NodeJS.ProcessEnv,
  settings: Pick<LoadedSettings['shmem'], 'jobPort' | 'jobSecret'>,
): DescribedJob | undefined {
  const size = checkCount(options.size ?? numberOf(env, 'WORLD_SIZE', 1, MAX_PES), 'size', 1);
  if (size > MAX_PES) throw invalid(`A job without MPI has at most ${MAX_PES} PEs, not ${size}.`);
  if (size === 1 && (options.rank ?? textOf(env, 'RANK')) === undefined) return undefined;
  const rank = checkRank(options.rank ?? numberOf(env, 'RANK', 0, size - 1), size);
  if (size === 1) return undefined;

  const given = options.rendezvous === undefined ? undefined : checkRendezvous(options.rendezvous);
  const host = given?.host ?? required(env, 'MASTER_ADDR');
  const chosen = given?.port ?? settings.jobPort;
  const held = chosen === undefined && env.TORCHELASTIC_USE_AGENT_STORE === 'True';
  const master = chosen ?? numberOf(env, 'MASTER_PORT', 1, MAX_PORT);
  // In a job on several hosts, the first one's MASTER_ADDR may be localhost, so prefer this count.
  const here = textOf(env, 'LOCAL_WORLD_SIZE');
  const oneHost = here === undefined ? LOOPBACK.test(host) : Number(here) === size;
  const secret = options.secret ?? settings.jobSecret;
  if (secret === undefined && !oneHost) {
    throw wrong(
      "A job on several hosts needs a secret, or anybody who reaches its port could join it. Give every PE the same HAWSER_JOB_SECRET, as from 'openssl rand -hex 32'. If all PEs are on this host, set MASTER_ADDR to 127.0.0.1 instead.",
    );
  }
  const byFile = oneHost && (held || secret === undefined);
  const port = held && !byFile ? master + (master < MAX_PORT ? 1 : -1) : master;
  return { rank, size, host, port, secret, oneHost, byFile };
}
