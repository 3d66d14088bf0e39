// A process that runs the functions that a test sends it. Each is given `me`, and may add to it.
import assert from 'node:assert/strict';
import { createCipheriv, createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { runInThisContext } from 'node:vm';
import { open } from '../../../hawser/dist/index.js';
import * as library from './library.js';

const me = {
  assert,
  sleep,
  open,
  library,
  locate: (path) => new URL(path, import.meta.url),
  load: (path) => import(me.locate(path).href),
  warnings: [],
  counters: () => me.context.stats().transports['cuda-ipc'].counters,
  noise: (length, seed) =>
    createCipheriv('aes-128-ctr', Buffer.alloc(16, seed), Buffer.alloc(16)).update(
      Buffer.alloc(length),
    ),
  hash: (bytes) => createHash('sha256').update(bytes).digest('hex'),

  /** This process's resident bytes of one sort: `Anon` or `Shmem`. */
  resident: (sort) =>
    1024 * new RegExp(`Rss${sort}:\\s*(\\d+)`).exec(readFileSync('/proc/self/status', 'utf8'))[1],

  async filled(length, seed, memory = 'cuda') {
    const region = me.context.allocate(length, { memory });
    await region.write(me.noise(length, seed));
    return region;
  },

  async contents(region) {
    const bytes = Buffer.alloc(region.byteLength);
    await region.read(bytes);
    return bytes;
  },

  /** Gives the milliseconds that it took. */
  async until(condition, limit = 10_000) {
    const start = performance.now();
    while (!condition()) {
      assert(performance.now() - start < limit, `never came true: ${condition}`);
      await sleep(1);
    }
    return performance.now() - start;
  },
};

process.on('warning', ({ message }) => me.warnings.push(message));

export const obey = ({ source, values }) => runInThisContext(`(${source})`)(me, ...values);
