import { constants } from 'node:buffer';
import { type Context, HawserError, type Peer, type RemoteRegion, type Stats } from '@hawser/core';
import { type Memory, release } from './contents.js';
import { measureLatency, measureRate } from './measure.js';
import type { Plan, TestName } from './plan.js';
import type { Report, Result } from './report.js';
import { ask } from './target.js';
import { type Stage, trials } from './trials.js';

const WORD_SIZES = [4, 8];
/** Unless it is given, the count of pages is cut to fit this. */
const MAX_PAGES_BYTES = 64 << 20;

/** The transport and protocol whose count has grown most. */
function busiestRoute(before: Stats, after: Stats): Pick<Result, 'transport' | 'protocol'> {
  const routes = Object.entries(after.transports).flatMap(([transport, { protocols }]) => {
    const earlier: Partial<Record<string, number>> = before.transports[transport]?.protocols ?? {};
    return Object.entries(protocols).map(([protocol, count]) => ({
      route: { transport, protocol },
      growth: count - (earlier[protocol] ?? 0),
    }));
  });
  return routes.reduce((most, next) => (next.growth > most.growth ? next : most)).route;
}

function bufferOf(byteLength: number): Buffer {
  if (byteLength <= constants.MAX_LENGTH) return Buffer.alloc(byteLength);
  const message = `A Buffer cannot hold ${byteLength} bytes. Leave out --buffers.`;
  throw new HawserError('HAWSER_OUT_OF_RANGE', message);
}

async function measure(
  context: Context,
  peer: Peer,
  plan: Plan,
  test: TestName,
  size: number,
): Promise<Result> {
  const { memory, remoteMemory, buffers, window, timeMs } = plan;
  const pages = test === 'pages' ? (plan.pages ?? defaultPages(size)) : 1;
  const held: Memory[] = [];
  let remote: RemoteRegion | undefined;
  const stage: Stage = {
    peer,
    size,
    pages,
    window,
    onHost: memory === 'host',
    allocate(byteLength) {
      held.push(buffers ? bufferOf(byteLength) : context.allocate(byteLength, { memory }));
      return held.at(-1)!;
    },
    prepare: (byteLength) =>
      ask(peer, 'allocate', byteLength, buffers && remoteMemory === 'host' ? null : remoteMemory),
    async attach(byteLength) {
      await ask(peer, 'allocate', byteLength, remoteMemory);
      return (remote = await peer.attach(await ask(peer, 'export')));
    },
  };
  const trial = await trials[test](stage);
  const latency = await measureLatency(trial, timeMs);
  const rate = await measureRate(trial, peer, window, timeMs);
  const before = context.stats();
  await Promise.all([trial.expect?.(2, false), trial.issue(), trial.issue()]);
  const route = busiestRoute(before, context.stats());
  await remote?.detach();
  await Promise.all(held.map(release));
  return { test, size, pages, ...route, latency, rate, bandwidth: rate * size * pages };
}

function defaultPages(size: number): number {
  return Math.max(2, Math.min(256, Math.floor(MAX_PAGES_BYTES / size)));
}

export async function sweep(
  context: Context,
  peer: Peer,
  plan: Plan,
  report: Report,
): Promise<void> {
  const steps = plan.tests.flatMap((test) =>
    (test === 'atomic' ? WORD_SIZES : plan.sizes).map((size) => ({ test, size })),
  );
  for (const [index, { test, size }] of steps.entries()) {
    report.progress(index + 1, steps.length, test, size);
    report.add(await measure(context, peer, plan, test, size));
  }
}
