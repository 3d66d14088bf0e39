// What a driver may do wrong, by injection into the fake.
import test from 'ava';
import { fakeCudaEnv } from '../../native/test/fakes/index.js';
import { fromWorkers, offer } from './behaviour/threads.js';
import { Actor, attach, exchange, logFile, MiB, onPair, share } from './rig/stage.js';

const env = { ...fakeCudaEnv, CUDA_VISIBLE_DEVICES: '0' };
const inject = (actor, rule) =>
  actor.run((me, rule) => void (process.env.FAKE_CUDA_FAIL = rule), rule);
const warnings = (actor) => actor.run((me) => me.warnings);

test.serial(
  '"already mapped" closes idle mappings and tries again, then rejects and leaves the key usable',
  onPair(env, {}, async (t, owner, importer) => {
    await share(owner, importer, MiB);
    await share(owner, importer, MiB);
    await inject(importer, 'cuIpcOpenMemHandle_v2:208:2');
    await exchange(t, owner, importer);
    t.like(await importer.counters(), { evictedMappings: 1, mappings: 1 });
    await share(owner, importer, MiB);
    await inject(importer, 'cuIpcOpenMemHandle_v2:208:3');
    await t.throwsAsync(
      importer.run((me) => me.remote.get(Buffer.alloc(8))),
      { code: 'HAWSER_NO_RESOURCE', message: /ALREADY_MAPPED/ },
    );
    await exchange(t, owner, importer);
    t.is(await importer.run((me) => me.remote.transport), 'cuda-ipc');
  }),
);

for (const place of ['this thread', 'a worker']) {
  test.serial(
    `"already mapped" closes the idle mappings of another context on ${place}`,
    onPair(
      env,
      { importer: { env: { FAKE_CUDA_STALE_IN_THE_WAY: '1' } } },
      async (t, owner, importer) => {
        const wrap = (me) => {
          me.address = me.library.allocate('plain', 4096);
          me.region = me.context.wrap({ memory: 'cuda', address: me.address, byteLength: 4096 });
          return me.region.export();
        };
        await share(owner, importer, MiB);
        await importer.run(
          async (me, address, key, inWorker) => {
            const script = me.locate('holder.js');
            if (!inWorker)
              return void (me.holder = await (await me.load(script)).hold(address, key));
            const { Worker } = await me.load('node:worker_threads');
            me.worker = new Worker(script, { workerData: { address, key } });
            await new Promise((resolve) => me.worker.once('message', resolve));
          },
          owner.address,
          await owner.run(wrap),
          place === 'a worker',
        );
        // The library frees its memory under the region, so nobody is told to unmap it.
        await owner.run((me) => me.library.cu('cuMemFree_v2', me.address));
        await attach(importer, await owner.run(wrap));
        await importer.run(async (me) => {
          const put = () => me.remote.put(me.noise(4096, 1));
          if (me.worker) {
            // The worker may or may not be in time for the first put's last try.
            await put().catch(({ code }) => me.assert.equal(code, 'HAWSER_NO_RESOURCE'));
            await me.peer.flush().catch(() => undefined);
            me.worker.postMessage('tell when unmapped');
            await new Promise((resolve) => me.worker.once('message', resolve));
          }
          await put();
          await (me.worker?.terminate() ?? me.holder.close());
        });
        await owner.run(async (me) =>
          me.assert((await me.contents(me.region)).equals(me.noise(4096, 1))),
        );
      },
    ),
  );
}

for (const origin of ['allocated', 'wrapped']) {
  test.serial(`${origin} memory is freed only after its importer has unmapped it`, async (t) => {
    const log = logFile(t);
    const sides = {
      owner: { env: { FAKE_CUDA_LOG: log.path } },
      importer: { env: { FAKE_CUDA_SLOW: 'cuIpcCloseMemHandle' } },
    };
    await onPair(env, sides, async (_, owner, importer) => {
      const key = await owner.run((me, origin) => {
        if (origin === 'wrapped') me.address = me.library.allocate('plain', 4096);
        me.region = me.address
          ? me.context.wrap({ memory: 'cuda', address: me.address, byteLength: 4096 })
          : me.context.allocate(4096, { memory: 'cuda' });
        return me.region.export();
      }, origin);
      await attach(importer, key);
      await exchange(t, owner, importer);
      if (origin === 'allocated') await importer.run((me) => me.remote.detach());
      await owner.run(async (me, path) => {
        await me.region.free();
        if (me.address) me.library.cu('cuMemFree_v2', me.address);
        const { readFileSync } = await me.load('node:fs');
        await me.until(() => readFileSync(path, 'utf8').includes('cuMemFree_v2'));
      }, log.path);
    })(t);
    t.false(log.lines().includes('freed while mapped'));
  });
}

test.serial(
  'a mapping that fails to open at its first transfer makes that go by staging',
  onPair(env, {}, async (t, owner, importer) => {
    await share(owner, importer, MiB);
    await share(owner, importer, MiB);
    await inject(importer, 'cuIpcOpenMemHandle_v2:400');
    await exchange(t, owner, importer);
    t.is(await importer.run((me) => me.remote.transport), 'shm');
    t.regex((await warnings(importer)).join(), /CUDA_ERROR_INVALID_HANDLE/);
  }),
);

const refusing = { FAKE_CUDA_FAIL: 'cuModuleLoadData:222' };

test.serial(
  'a driver that refuses the PTX gets the copy engine, and one warning',
  onPair(env, { importer: { env: refusing } }, async (t, owner, importer) => {
    await share(owner, importer, MiB);
    await exchange(t, owner, importer, { paged: true });
    t.like(await importer.counters(), { launches: 0 });
    t.is((await warnings(importer)).length, 1);
    t.regex(
      JSON.stringify(await importer.run((me) => me.peer.explain())),
      /UNSUPPORTED_PTX_VERSION/,
    );
  }),
);

test.serial(
  'under strict, a refused PTX is an error',
  onPair(env, { importer: { env: refusing, strict: true } }, async (t, owner, importer) => {
    await share(owner, importer, MiB);
    await t.throwsAsync(exchange(t, owner, importer), { message: /UNSUPPORTED_PTX_VERSION/ });
  }),
);

test.serial(
  'a fault at any step fails every put that shared the launch, and the flush',
  onPair(env, { importer: { settings: { cache: false } } }, async (t, owner, importer) => {
    await share(owner, importer, MiB);
    for (const [call, count] of [
      ['cuLaunchKernel', 3],
      ['cuEventRecord', 4],
      ['cuEventQuery', 5],
      ['cuGraphInstantiateWithFlags', 1],
      ['cuStreamQuery', 1],
      ['cuGraphExecKernelNodeSetParams_v2', 1],
      ['cuGraphLaunch', 1],
      ['cuStreamQuery', 1],
    ]) {
      const codes = await importer.run(
        async (me, call, count) => {
          const source = await me.filled(8, 1);
          process.env.FAKE_CUDA_FAIL = `${call}:700`;
          const calls = Array.from({ length: count }, (_, i) => me.remote.put(source, 8 * i));
          const outcomes = await Promise.allSettled([...calls, me.peer.flush()]);
          delete process.env.FAKE_CUDA_FAIL;
          return outcomes.map(({ reason }) => reason?.code);
        },
        call,
        count,
      );
      t.deepEqual(codes, Array(count + 1).fill('HAWSER_NO_DEVICE'), call);
    }
    await exchange(t, owner, importer);
    t.like(await importer.run((me) => me.context.stats().transports['cuda-ipc']), {
      errors: 17,
      counters: { mappings: 0 },
    });
  }),
);

test.serial(
  'a context that is already gone at exit is no error',
  onPair(env, {}, async (t, owner, importer) => {
    await share(owner, importer, MiB);
    await exchange(t, owner, importer, { paged: true });
    await Promise.all([inject(owner, '*:4'), inject(importer, '*:4')]);
  }),
);

test.serial(
  'timers fire during slow copies, whose mapping stays until they end though the owner dies',
  onPair(
    env,
    { importer: { env: { FAKE_CUDA_DELAY_US: '200000' } } },
    async (t, owner, importer) => {
      await share(owner, importer, MiB);
      await importer.run(async (me) => {
        me.put = me.remote
          .put(me.context.allocate(8, { memory: 'cuda' }))
          .then(() => (me.over = true));
        await me.sleep(5);
        me.assert.equal(me.over, undefined);
      });
      owner.child.kill('SIGKILL');
      await owner.ended;
      await importer.run((me) => Promise.all([me.put, me.peer.closed]).then(() => undefined));
      t.like(await importer.counters(), { mappings: 0 });
    },
  ),
);

test.serial('with the cache off, each open has one close, in workers too', async (t) => {
  const log = logFile(t);
  await onPair(
    env,
    { importer: { env: { FAKE_CUDA_LOG: log.path } } },
    async (_, owner, importer) => {
      await importer.run(fromWorkers, owner.address, await owner.run(offer), { cache: false });
      const count = (call) => log.lines().filter((line) => line === call).length;
      t.deepEqual([count('cuIpcOpenMemHandle_v2'), count('cuIpcCloseMemHandle')], [22, 22]);
    },
  )(t);
});

test.serial('NVTX ranges are made when asked for, and all end', async (t) => {
  const log = logFile(t);
  const sides = { importer: { settings: { nvtx: true } } };
  await onPair({ ...env, FAKE_NVTX_LOG: log.path }, sides, async (_, owner, importer) => {
    await share(owner, importer, MiB);
    await exchange(t, owner, importer);
  })(t);
  const names = ['map', 'copy', 'launch', 'launch', 'copy'];
  t.deepEqual(
    log.lines(),
    names.flatMap((name, i) => [`start ${i + 1} hawser ${name}`, `end ${i + 1}`]),
  );
});

for (const [misuse, complaint] of [
  ['twice', /freed or closed twice/],
  ['leak', /a leak/],
  ['contextless', /no current context/],
  ['outside', /a copy outside/],
]) {
  test(`the fake itself aborts on ${complaint.source}`, async (t) => {
    const commit = ({ library: { allocate, cu, made } }, misuse) => {
      const address = allocate('plain', 64);
      if (misuse === 'leak') cu('cuDevicePrimaryCtxRelease_v2', 0);
      if (misuse === 'contextless') made('cuCtxPopCurrent_v2');
      const stream = made('cuStreamCreate', 1);
      cu('cuMemsetD8Async', address, 0, misuse === 'outside' ? 65 : 64, stream);
      cu('cuStreamSynchronize', stream);
      cu('cuMemFree_v2', address);
      if (misuse === 'twice') cu('cuMemFree_v2', address);
    };
    await t.throwsAsync(new Actor(t, env).run(commit, misuse), { message: complaint });
  });
}
