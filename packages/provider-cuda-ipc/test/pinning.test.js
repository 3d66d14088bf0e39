// Pinning and the choice of engine: their rules alone, and against a fake that refuses or is slow.
import test from 'ava';
import fc from 'fast-check';
import { fakeCudaEnv as env } from '../../native/test/fakes/index.js';
import { EngineChoice } from '../dist/engine-choice.js';
import { GRANULE, MAX_PIN_BYTES, rangesFor, unitFor } from '../dist/pin-ranges.js';
import { exchange, logFile, MiB, onPair, share } from './rig/stage.js';

test('ranges cover what the plans touch and is not pinned, and never overlap', (t) => {
  const byteLength = 70 * MiB + 5;
  const pages = fc.array(fc.nat(699), { minLength: 1, maxLength: 30 });
  const unit = fc.constantFrom(GRANULE, 8 * GRANULE, MAX_PIN_BYTES);
  const property = fc.property(fc.array(fc.tuple(pages, unit), { maxLength: 5 }), (steps) => {
    const done = new Uint8Array(Math.ceil(byteLength / GRANULE));
    for (const [indices, each] of steps) {
      const pieceBytes = 104_857;
      const plan = {
        count: indices.length,
        pieceBytes,
        sourceOffset: 425,
        sourcePages: Uint32Array.from(indices),
      };
      const ranges = rangesFor([plan], 'source', byteLength, each, done);
      for (let i = 0; i < ranges.length; i += 2) {
        const [start, end] = [ranges[i], ranges[i] + ranges[i + 1]];
        t.true(end <= byteLength && end - start <= MAX_PIN_BYTES);
        for (let at = start; at < end; at += GRANULE) t.is(done[at / GRANULE]++, 0);
      }
      for (const page of indices) {
        for (const at of [0, GRANULE, pieceBytes - 1]) {
          t.is(done[Math.floor((425 + page * pieceBytes + at) / GRANULE)], 1);
        }
      }
    }
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test('the unit of pinning grows with use, and with the number of registrations', (t) => {
  const usage = { byteLength: 2 ** 36, residentBytes: 2 ** 30, unit: GRANULE, pins: 100 };
  t.is(unitFor(usage), GRANULE);
  t.is(unitFor({ ...usage, pins: 20_000 }), 8 * GRANULE);
  t.is(unitFor({ ...usage, residentBytes: 2 ** 35 }), MAX_PIN_BYTES);
});

test('the choice of engine follows the load, ignores one slow transfer, and spends little on trials', (t) => {
  const choice = new EngineChoice();
  const run = (count, times) =>
    Array.from({ length: count }, () => {
      const copier = choice.pick();
      choice.record(copier, 1000, times[copier]);
      return times[copier];
    }).reduce((sum, time) => sum + time) / count;
  const idle = { kernel: 1, copy: 1.3, both: 1.2 };
  const computing = { kernel: 3, copy: 1.3, both: 1.5 };
  const streaming = { kernel: 3, copy: 2.8, both: 1.7 };
  t.true(run(2000, idle) < 1.02);
  run(1, { ...idle, kernel: 100 });
  t.true(run(20, idle) < 1.1);
  for (const load of [computing, streaming]) {
    run(10, load);
    t.true(run(2000, load) < 1.02 * Math.min(...Object.values(load)));
  }
  run(1000, idle);
  t.true(run(2000, idle) < 1.02);
});

test.serial(
  'pages go by the batch call while kernels are kept waiting',
  onPair(
    env,
    { importer: { env: { FAKE_CUDA_LAUNCH_DELAY_US: '300000' } } },
    async (t, owner, importer) => {
      await share(owner, importer, MiB, 'host');
      await importer.run(async (me) => {
        const order = Uint32Array.from({ length: 512 }, (_, i) => 511 - i);
        const { bytes } = await me.remote.map();
        for (let i = 0; i < 20; i++) {
          const source = await me.filled(1 << 20, i);
          await me.remote.putPages(source, { pageBytes: 2048, from: order, to: order });
          me.assert(me.noise(1 << 20, i).equals(bytes));
        }
      });
      // The kernel has the first three, and half of the two that try both engines.
      t.like(await importer.counters(), { launches: 5, copies: 20 + 16 * 512 });
    },
  ),
);

for (const [title, variables, reason] of [
  ['refuses to register', { FAKE_CUDA_FAIL: 'cuMemHostRegister_v2:801' }, /NOT_SUPPORTED/],
  ['sees registered memory elsewhere', { FAKE_CUDA_OTHER_ADDRESS: '1' }, /another address/],
]) {
  test.serial(
    `host memory is staged, with one warning, where the driver ${title}`,
    onPair(env, { importer: { env: variables } }, async (t, owner, importer) => {
      await share(owner, importer, MiB);
      await exchange(t, owner, importer, { memory: 'host' });
      await exchange(t, owner, importer, { memory: 'host', paged: true });
      t.like(await importer.counters(), { directBytes: 0, stagedBytes: 4 * MiB, pins: 0 });
      t.is((await importer.run((me) => me.warnings)).length, 1);
      t.regex(JSON.stringify(await importer.run((me) => me.peer.explain())), reason);
    }),
  );

  test.serial(
    `under strict, it is an error that the driver ${title}`,
    onPair(env, { importer: { env: variables, strict: true } }, async (t, owner, importer) => {
      await share(owner, importer, MiB);
      await t.throwsAsync(exchange(t, owner, importer, { memory: 'host' }), { message: reason });
    }),
  );
}

test.serial(
  "an aborted put does not settle while the GPU still reads the caller's pinned memory",
  onPair(env, {}, async (t, owner, importer) => {
    await share(owner, importer, MiB);
    await importer.run(async (me) => {
      const source = await me.filled(1 << 20, 1, 'host');
      await me.remote.put(source);
      process.env.FAKE_CUDA_DELAY_US = '50000';
      const controller = new AbortController();
      const put = me.remote.put(source, 0, { signal: controller.signal });
      await me.until(() => me.counters().copies === 2);
      controller.abort();
      await put.catch(() => undefined);
      source.bytes.fill(0);
      await me.peer.flush().catch(() => undefined);
    });
    const same = await owner.run(async (me) =>
      (await me.contents(me.region)).equals(me.noise(1 << 20, 1)),
    );
    t.true(same);
  }),
);

test.serial('a region is registered once, and only when enough of it has moved', async (t) => {
  const log = logFile(t);
  const count = (call) => log.lines().filter((line) => line === call).length;
  await onPair(
    env,
    { importer: { env: { FAKE_CUDA_LOG: log.path } } },
    async (_, owner, importer) => {
      await share(owner, importer, MiB);
      await importer.run(async (me) => {
        me.source = await me.filled(1 << 20, 1, 'host');
        await me.remote.put(me.source.subregion(0, 8));
      });
      t.is(count('cuMemHostRegister_v2'), 0);
      await importer.run((me) =>
        Promise.all(Array.from({ length: 20 }, () => me.remote.put(me.source))),
      );
      t.is(count('cuMemHostRegister_v2'), 1);
    },
  )(t);
  t.is(count('cuMemHostUnregister'), 1);
});

test.serial(
  'with pinnedBytes 0, all is staged and nothing is said',
  onPair(
    env,
    { importer: { strict: true, settings: { pinnedBytes: 0 } } },
    async (t, owner, importer) => {
      await share(owner, importer, MiB);
      await exchange(t, owner, importer, { memory: 'host' });
      t.like(await importer.counters(), { directBytes: 0, stagedBytes: 2 * MiB });
    },
  ),
);
