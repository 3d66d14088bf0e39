// Each activity repeats one protocol, and checks the bytes of whatever reports success. Both halves
// get the same `job`, and draw the same choices from it.
import assert from 'node:assert/strict';
import { setImmediate as turn } from 'node:timers/promises';
import { expectBytes, pattern, shuffled } from './pattern.js';

const NOTHING = new Uint8Array(0);

async function offer({ peer, tag }, { region }) {
  await peer.send(Buffer.from(region.export()), { tag });
}

async function take({ peer, tag }) {
  return peer.attach((await peer.receive({ tag })).data.toString());
}

/** The first `size` bytes as pages in a shuffled order, or as ranges, or whole. */
function inPieces(remote, verb, { size, variant }, data, options) {
  const pageBytes = [4096, 1].find((each) => size % each === 0);
  const order = size / pageBytes <= 4096 && shuffled(size, size / pageBytes);
  if (variant % 3 === 0 && order) {
    return remote[`${verb}Pages`](data, { pageBytes, from: order, to: order }, options);
  }
  if (variant % 3 !== 1) return remote[verb](data, 0, options);
  const starts = [size >> 1, 0];
  const lengths = [size - (size >> 1), size >> 1];
  return remote[`${verb}Ranges`](data, { from: starts, to: starts, lengths }, options);
}

const messages = {
  async drive(job) {
    const { peer, tag, size } = job;
    const source = job.store(0);
    for (let i = 0; job.going(); i++) {
      await source.fill(pattern(i, size));
      try {
        await peer.send(source.data, { tag, synchronous: i % 4 === job.variant % 8 });
      } finally {
        await source.scribble();
      }
    }
  },
  async serve(job) {
    const { peer, tag, size } = job;
    const target = job.variant % 2 === 0 ? job.store(1) : undefined;
    for (let i = 0; ; i++) {
      const { data } = await peer.receive({ tag, into: target?.data });
      expectBytes(target ? await target.read() : data, pattern(i, size), `message ${i}`);
    }
  },
};

/** The owner is told to look by a notice, or by a message after a fence or a flush. */
const puts = {
  async drive(job) {
    const { peer, tag, size } = job;
    const [remote, source, how] = [await take(job), job.store(0), (job.variant >> 2) % 3];
    for (let i = 0; job.going(); i++) {
      await source.fill(pattern(i, size));
      try {
        await inPieces(
          remote,
          'put',
          job,
          source.data,
          how === 0 ? { notify: { tag } } : undefined,
        );
      } finally {
        await source.scribble();
      }
      if (how === 1) peer.fence();
      if (how === 2) await peer.flush();
      if (how > 0) await peer.send(NOTHING, { tag });
      await peer.receive({ tag });
    }
  },
  async serve(job) {
    const { peer, tag, size } = job;
    const target = job.store(1, true);
    await offer(job, target);
    for (let i = 0; ; i++) {
      await peer.receive({ tag });
      await target.holds(pattern(i, size), `put ${i}`);
      await peer.send(NOTHING, { tag });
    }
  },
};

const gets = {
  async drive(job) {
    const [remote, target] = [await take(job), job.store(0)];
    while (job.going()) {
      await target.scribble();
      await inPieces(remote, 'get', job, target.data);
      await target.holds(pattern(0, job.size), 'a get');
    }
  },
  async serve(job) {
    await offer(job, await job.store(1, true).fill(pattern(0, job.size)));
  },
};

const atomics = {
  async drive(job) {
    const remote = await take(job);
    for (let i = 0n; job.going(); i++) assert.equal(await remote.fetchAdd(0, 1n), i);
  },
  serve: (job) => offer(job, job.store(1, true, 8)),
};

/** The owner takes each key back while it is being read, and then reuses the memory. */
const revocations = {
  async drive(job) {
    const { peer, tag, size } = job;
    for (let i = 0; job.going(); i++) {
      const store = await job.store(i, true).fill(pattern(i, size));
      const key = store.region.export();
      await peer.send(Buffer.from(key), { tag });
      if (i % 4 > 0) await peer.receive({ tag: tag + 1 });
      await turn();
      if (store.form === 'registered' && i % 2 === 0) await store.free();
      else if (store.form === 'registered' || i % 2 === 0) await store.region.revoke(key);
      else await store.free();
      if (store.form === 'registered' || i % 2 === 0) await store.scribble();
      await store.free();
    }
  },
  async serve(job) {
    const { peer, tag, size } = job;
    const target = job.store(1);
    for (let i = 0; ; i++) {
      try {
        const remote = await take(job);
        if (i % 4 > 0) await peer.send(NOTHING, { tag: tag + 1 });
        for (;;) {
          await remote.get(target.data);
          await target.holds(pattern(i, size), `region ${i}`);
        }
      } catch (error) {
        if (error.code !== 'HAWSER_STALE_KEY') throw error;
      }
    }
  },
};

// Messages have five protocols, and so get more turns.
export const activities = [messages, messages, messages, puts, puts, gets, atomics, revocations];
