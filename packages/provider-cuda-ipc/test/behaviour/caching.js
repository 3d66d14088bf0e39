import { attach, exchange, MiB, onPair, share } from '../rig/stage.js';

const unmapped = (importer) => importer.run((me) => me.until(() => me.counters().mappings === 0));

export function caching(test, { env, rounds, blockBytes, slackBytes }) {
  test(
    'keys into one allocation share a handle and a mapping, and later ones open lazily',
    onPair(env, {}, async (t, owner, importer) => {
      await share(owner, importer, MiB);
      await exchange(t, owner, importer);
      await attach(
        importer,
        await owner.run((me) => (me.region = me.region.subregion(4099, 1000)).export()),
      );
      await exchange(t, owner, importer);
      t.like(await owner.counters(), { handlesSent: 1, handlesOmitted: 1, handleRequests: 0 });
      await share(owner, importer, MiB);
      t.like(await importer.counters(), { mappingMisses: 1, mappingHits: 4, mappedBytes: 2 * MiB });
      await exchange(t, owner, importer);
      t.like(await importer.counters(), { mappingMisses: 2, mappings: 2, mappedBytes: 4 * MiB });
    }),
  );

  test(
    'a new allocation at an old address is mapped afresh, though nobody said that the old was freed',
    onPair(env, {}, async (t, owner, importer) => {
      const renew = (me) => {
        if (me.region) me.library.cu('cuMemFree_v2', me.region.address);
        const address = me.library.allocate('plain', 64 << 20);
        me.region = me.context.wrap({ memory: 'cuda', address, byteLength: 4096 });
        return { address, key: me.region.export() };
      };
      const first = await owner.run(renew);
      await attach(importer, first.key);
      await exchange(t, owner, importer);
      const second = await owner.run(renew);
      t.is(second.address, first.address);
      await attach(importer, second.key);
      await exchange(t, owner, importer);
      t.like(await importer.counters(), { staleMappings: 1, mappings: 1 });
    }),
  );

  for (const settings of [{ cacheEntries: 1 }, { cacheBytes: '3 MiB' }]) {
    test(
      `an importer that ${Object.keys(settings)} made evict a mapping asks for its handle again`,
      onPair(env, { importer: { settings } }, async (t, owner, importer) => {
        await share(owner, importer, MiB);
        await owner.run((me) => void (me.first = me.region));
        await share(owner, importer, MiB);
        await exchange(t, owner, importer);
        t.like(await importer.counters(), { evictedMappings: 1, mappings: 1 });
        await attach(importer, await owner.run((me) => (me.region = me.first).export()));
        await exchange(t, owner, importer);
        t.like(await owner.counters(), { handlesSent: 2, handlesOmitted: 1, handleRequests: 1 });
      }),
    );
  }

  for (const [variables, kept] of [
    [{ UCX_CUDA_IPC_CACHE: 'n' }, 0],
    [{ MPIR_CVAR_CH4_IPC_GPU_HANDLE_CACHE: '0' }, 0],
    [{ UCX_CUDA_IPC_CACHE: 'n', HAWSER_CUDA_IPC_CACHE: 'on' }, 1],
  ]) {
    test(
      `with ${JSON.stringify(variables)} both caches are ${kept ? 'on' : 'off'}`,
      onPair({ ...env, ...variables }, {}, async (t, owner, importer) => {
        await share(owner, importer, MiB);
        await attach(importer, await owner.run((me) => me.region.export()));
        await exchange(t, owner, importer);
        t.like(await importer.counters(), { mappings: kept });
        t.like(await owner.counters(), { handlesOmitted: kept });
      }),
    );
  }

  test(
    'a mapping outlives its keys and a subregion, and closes with the last region',
    onPair(env, {}, async (t, owner, importer) => {
      await share(owner, importer, MiB);
      await importer.run((me) => me.remote.detach());
      await attach(
        importer,
        await owner.run((me) => (me.part = me.region.subregion(0, 8)).export()),
      );
      await owner.run((me) => me.part.free());
      t.like(await importer.counters(), { mappings: 1 });
      await owner.run((me) => me.region.free());
      await unmapped(importer);
    }),
  );

  test(
    `free memory is back at its baseline after ${rounds} rounds of allocate, put and free`,
    onPair(env, {}, async (t, owner, importer) => {
      await share(owner, importer, 8);
      await exchange(t, owner, importer);
      await owner.run((me) => me.region.free());
      await unmapped(importer);
      const baseline = await importer.run(async (me) => {
        me.source = await me.filled(2048, 1);
        return me.library.freeBytes();
      });
      await Promise.all([
        owner.run(
          async (me, bytes, rounds) => {
            for (let round = 0; round < rounds; round++) {
              const region = me.context.allocate(bytes, { memory: 'cuda' });
              await me.peer.send(Buffer.from(region.export()));
              await me.peer.receive();
              const expected = me.noise(2048, 1).subarray(round, round + 8);
              me.assert.deepEqual(await me.contents(region.subregion(0, 8)), expected);
              await region.free();
            }
          },
          blockBytes,
          rounds,
        ),
        importer.run(async (me, rounds) => {
          for (let round = 0; round < rounds; round++) {
            const remote = await me.peer.attach(String((await me.peer.receive()).data));
            await remote.put(me.source.subregion(round, 8), 0, { notify: {} });
          }
        }, rounds),
      ]);
      await unmapped(importer);
      await owner.run((me) => me.sleep(20));
      const after = await importer.run((me) => me.library.freeBytes());
      t.log(`${baseline} bytes free before, and ${after} after`);
      t.true(after >= baseline - slackBytes);
      t.like(await importer.counters(), { mappingMisses: rounds + 1, mappedBytes: 0 });
    }),
  );

  test(
    'free memory is back at its baseline once the owner is killed',
    onPair(env, {}, async (t, owner, importer) => {
      const baseline = await importer.run(async (me) => {
        me.source = await me.filled(8, 1);
        await me.source.subregion(0, 4).write(me.source.subregion(4, 4));
        return me.library.freeBytes();
      });
      await share(owner, importer, 2 * slackBytes + blockBytes);
      await importer.run((me) => me.remote.put(me.source));
      const held = await importer.run((me) => me.library.freeBytes());
      t.true(held < baseline - slackBytes);
      owner.child.kill('SIGKILL');
      const [waited, after] = await importer.run(
        async (me, floor) => [
          await me.until(() => me.library.freeBytes() >= floor),
          me.library.freeBytes(),
        ],
        baseline - slackBytes,
      );
      t.log(`${baseline} bytes free before, ${held} with the owner, ${after} ${waited} ms after`);
      await owner.ended;
      await unmapped(importer);
      await t.throwsAsync(
        importer.run((me) => me.remote.put(me.source)),
        { code: 'HAWSER_PEER_LOST' },
      );
    }),
  );
}
