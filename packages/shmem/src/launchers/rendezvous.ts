import { lstatSync, mkdirSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { HawserError, type MeetingPlace, openContext, type OpenOptions } from '@hawser/core';
import { type ProviderDefinition, toHawserError } from '@hawser/core/provider';
import type { DescribedJob } from './described-job.js';
import type { Launcher } from './launcher.js';
import { Hub } from './rendezvous-hub.js';
import { Spoke } from './rendezvous-spoke.js';

/**
 * The socket file that replaces a port. It is specific to the network namespace, and private to the
 * user.
 */
function fileFor(port: number): string {
  const user = process.geteuid!();
  const folder = join(tmpdir(), `hawser-jobs-${user}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const { uid, mode } = lstatSync(folder);
  if (uid !== user || (mode & 0o077) !== 0) {
    const message = `${folder} is not this user's alone. Remove it, or set TMPDIR to another folder.`;
    throw new HawserError('HAWSER_ACCESS_DENIED', message);
  }
  const namespace = statSync('/proc/self/ns/net', { throwIfNoEntry: false })?.ino ?? 0;
  return join(folder, `${namespace}-${port}.sock`);
}

/**
 * The configured host and port belong to the PE's own context, so the second context must not bind
 * them.
 */
function withoutPorts(definition: ProviderDefinition): ProviderDefinition {
  if (definition.name !== 'tcp') return definition;
  return {
    ...definition,
    register: (container, values) =>
      definition.register(container, { ...values, host: undefined, port: undefined }),
  };
}

/**
 * Joins a job without MPI, through a second context. That gives the rendezvous what any connection
 * has: authentication, TLS, and detection of a vanished host.
 */
export async function joinRendezvous(
  job: DescribedJob,
  builtIns: readonly ProviderDefinition[],
  options: OpenOptions,
  timeout: number,
): Promise<Launcher> {
  const { host, port, secret } = job;
  const own = { ...options, transports: 'tcp', strict: false, rules: [] };
  const context = await openContext(builtIns.map(withoutPorts), own);
  try {
    const place: MeetingPlace = job.byFile ? { path: fileFor(port) } : { host, port };
    if (job.rank > 0) return new Spoke(job, context, place, { secret, wait: true, timeout });
    // Listen on every interface, since `host` may be a service's name, or an address outside NAT.
    const bound = job.oneHost ? place : { port };
    return new Hub(job, context, await context.listen(bound, { secret }));
  } catch (cause) {
    await context.close();
    const { code, message } = toHawserError(cause, 'HAWSER_NO_RESOURCE', 'make a meeting place');
    const remedy = 'Give each job its own MASTER_PORT, or set shmem.jobPort.';
    const busy = code === 'HAWSER_NO_RESOURCE' ? ` ${remedy}` : '';
    throw new HawserError(code, `The PEs cannot meet. ${message}${busy}`, { cause });
  }
}
