import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { HawserError, messageOf, toHawserError } from '../errors.js';
import type { LinkSocket } from '../provider/platform.js';
import type { Services } from '../services.js';
import { type Address, localPath } from './credentials.js';
import { FrameSocket } from './frames.js';
import { FEATURES, type Proven, proveAsDialler } from './handshake.js';
import { connectToPath } from './socket-file.js';

/** The next host is tried after this long, without giving up on the last. */
const STAGGER_MS = 250;
const LONGEST_RETRY_MS = 250;

async function prove(
  services: Services,
  connect: () => Promise<LinkSocket>,
  { secret, incarnation }: Address,
  signal: AbortSignal,
): Promise<Proven> {
  const frames = new FrameSocket(await connect());
  const destroy = (): void => frames.destroy();
  signal.addEventListener('abort', destroy);
  try {
    signal.throwIfAborted();
    return await proveAsDialler(frames, services.incarnation, secret, incarnation, FEATURES);
  } catch (error) {
    destroy();
    throw error;
  } finally {
    signal.removeEventListener('abort', destroy);
  }
}

/**
 * Of several failures, a refusal is the most useful, since it shows that something was listening.
 */
function summarise(failures: readonly unknown[]): HawserError {
  const errors = failures.map((cause) => toHawserError(cause, 'HAWSER_UNREACHABLE', 'connect'));
  const telling = errors.find(
    ({ code }) => code !== 'HAWSER_UNREACHABLE' && code !== 'HAWSER_PEER_LOST',
  );
  const reasons = [...new Set(failures.map(messageOf))].join('; ').replaceAll('\0', '@');
  return (
    telling ??
    new HawserError(
      'HAWSER_UNREACHABLE',
      `No context answers there (${reasons}). It may have closed, or not have started: see connect's ` +
        'wait option. One on another host, or in another network namespace, must call listen.',
      { cause: failures.at(-1) },
    )
  );
}

async function overNetwork(
  services: Services,
  address: Address,
  signal: AbortSignal,
): Promise<Proven> {
  const { network } = services;
  if (network === undefined) {
    throw new HawserError(
      'HAWSER_UNSUPPORTED',
      'No provider in this context connects to other hosts.',
    );
  }
  const losers = new AbortController();
  setMaxListeners(0, losers.signal);
  const abort = (): void => losers.abort();
  signal.addEventListener('abort', abort);
  try {
    return await Promise.any(
      address.hosts.map(async ([host, port], index) => {
        if (index > 0) await sleep(index * STAGGER_MS, undefined, { signal: losers.signal });
        const proven = await prove(
          services,
          () => network.connect(host, port, losers.signal),
          address,
          losers.signal,
        );
        if (losers.signal.aborted) proven.frames.destroy();
        abort();
        return proven;
      }),
    );
  } finally {
    signal.removeEventListener('abort', abort);
  }
}

async function dialOnce(
  services: Services,
  address: Address,
  signal: AbortSignal,
): Promise<Proven> {
  const locally = (path: string, expected = address): Promise<Proven> =>
    prove(services, () => connectToPath(services.sockets, path), expected, signal);
  const failures: unknown[] = [];
  const path = address.path ?? (address.incarnation && localPath(address.incarnation));
  try {
    if (path !== undefined) return await locally(path);
  } catch (error) {
    failures.push(error);
  }
  try {
    if (address.hosts.length === 0) throw new AggregateError([]);
    const remote = await overNetwork(services, address, signal);
    // The peer may be on this host after all. Prefer its Unix socket, which can pass descriptors.
    const { incarnation } = remote;
    const local = await locally(localPath(incarnation), { ...address, incarnation }).catch(
      (cause: unknown) => {
        // A lack of resources is temporary, so fail rather than leave the peer on a slow route for
        // good.
        if (toHawserError(cause, 'HAWSER_UNREACHABLE', 'connect').code !== 'HAWSER_NO_RESOURCE')
          return undefined;
        remote.frames.destroy();
        throw cause;
      },
    );
    if (local !== undefined) remote.frames.destroy();
    return local ?? remote;
  } catch (error) {
    throw summarise([
      ...failures,
      ...(error instanceof AggregateError ? (error.errors as unknown[]) : [error]),
    ]);
  }
}

/** With `onRetry`, it keeps trying until something listens, and calls that after each failure. */
export async function dial(
  services: Services,
  address: Address,
  onRetry: ((reason: HawserError) => void) | undefined,
  signal: AbortSignal,
): Promise<Proven> {
  for (let pause = 5; ; pause = Math.min(2 * pause, LONGEST_RETRY_MS)) {
    try {
      return await dialOnce(services, address, signal);
    } catch (error) {
      if (!onRetry || (error as HawserError).code !== 'HAWSER_UNREACHABLE') throw error;
      onRetry(error as HawserError);
    }
    await sleep(pause, undefined, { signal });
  }
}
