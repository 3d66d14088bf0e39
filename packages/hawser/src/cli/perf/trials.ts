import { randomInt } from 'node:crypto';
import { HawserError, type Peer, type RemoteRegion } from '@hawser/core';
import { digest, type Memory, randomize } from './contents.js';
import type { TestName } from './plan.js';
import { ask, SHORT_BYTES } from './target.js';

/** One test at one size. */
export interface Trial {
  /** Does one operation, and resolves when its data has arrived. It measures latency. */
  complete(): Promise<unknown>;
  /** Starts one operation, and resolves when its source may be reused. It measures rate. */
  issue(): Promise<unknown>;
  /** Prepares the other side for `count` operations, and resolves when it has had them all. */
  expect?(count: number, completed: boolean): Promise<unknown>;
  /** How many one-way trips `complete` counts for, if not one. */
  readonly trips?: number;
  /** Changes the data, so that `verify` cannot pass on what an earlier run left. */
  renew(): Promise<void>;
  verify(completed: boolean): Promise<void>;
}

export interface Stage {
  readonly peer: Peer;
  readonly size: number;
  readonly pages: number;
  readonly window: number;
  readonly onHost: boolean;
  allocate(byteLength: number): Memory;
  /** Allocates at the other side, for messages. */
  prepare(byteLength: number): Promise<void>;
  /** The same, for one-sided operations. */
  attach(byteLength: number): Promise<RemoteRegion>;
}

async function same<T>(...both: [T | Promise<T>, T | Promise<T>]): Promise<void> {
  const [ours, theirs] = await Promise.all(both);
  if (ours === theirs) return;
  throw new HawserError('HAWSER_PROTOCOL', 'The bytes that arrived are not those that were sent.');
}

function shuffled(count: number): number[] {
  const order = Array.from({ length: count }, (_, page) => page);
  for (let i = count - 1; i > 0; i--) {
    const j = randomInt(i + 1);
    [order[i], order[j]] = [order[j]!, order[i]!];
  }
  return order;
}

function flushed(peer: Peer, issue: () => Promise<void>): Pick<Trial, 'issue' | 'complete'> {
  return { issue, complete: () => (void issue(), peer.flush()) };
}

export const trials: Record<TestName, (stage: Stage) => Promise<Trial>> = {
  async put(stage) {
    const { peer, size } = stage;
    const source = stage.allocate(size);
    const remote = await stage.attach(size);
    return {
      ...flushed(peer, () => remote.put(source)),
      renew: () => randomize(source),
      verify: () => same(digest(source), ask(peer, 'digest')),
    };
  },

  async get(stage) {
    const { peer, size } = stage;
    const target = stage.allocate(size);
    const remote = await stage.attach(size);
    const issue = (): Promise<void> => remote.get(target);
    return {
      issue,
      complete: issue,
      renew: () => ask(peer, 'randomize'),
      verify: () => same(digest(target), ask(peer, 'digest')),
    };
  },

  async send(stage) {
    const { peer, size } = stage;
    const source = stage.allocate(size);
    const into = stage.onHost && size <= SHORT_BYTES ? undefined : stage.allocate(size);
    const options = { tag: 0, into };
    let echo: Memory;
    await stage.prepare(size);
    return {
      trips: 2,
      issue: () => peer.send(source),
      async complete() {
        await peer.send(source);
        echo = (await peer.receive(options)).data;
      },
      expect: (count, completed) => ask(peer, 'take', count, completed, stage.window),
      renew: () => randomize(source),
      verify: (completed) => same(digest(source), completed ? digest(echo) : ask(peer, 'digest')),
    };
  },

  async atomic(stage) {
    const remote = await stage.attach(8);
    const [one, zero] = stage.size === 8 ? [1n, 0n] : [1, 0];
    let added = 0;
    const issue = (): Promise<unknown> => (added++, remote.fetchAdd(0, one));
    return {
      issue,
      complete: issue,
      async renew() {
        await remote.swap(0, zero);
        added = 0;
      },
      verify: async () => same(added | 0, Number(await remote.fetchAdd(0, zero)) | 0),
    };
  },

  async pages(stage) {
    const { peer, size, pages } = stage;
    const source = stage.allocate(size * pages);
    const remote = await stage.attach(size * pages);
    const [from, to] = [shuffled(pages), shuffled(pages)];
    const layout = { pageBytes: size, from: Uint32Array.from(from), to: Uint32Array.from(to) };
    return {
      ...flushed(peer, () => remote.putPages(source, layout)),
      renew: () => randomize(source),
      verify: () => same(digest(source, from), ask(peer, 'digest', to)),
    };
  },
};
