// Memory, streams and events that belong to another library.
import { attach, exchange, MiB, onPair, share } from '../rig/stage.js';

export const wrapSlice = (me, sort, bytes) => {
  const address = me.library.allocate(sort, bytes) + 1001n;
  me.region = me.context.wrap({ memory: 'cuda', address, byteLength: bytes - 4096 });
  return me.region.export();
};

export function libraries(test, { env }) {
  test(
    'a short write lands in every sort of memory, also across two chunks',
    onPair(env, {}, async (t, owner, importer) => {
      for (const sort of ['plain', 'vmm', 'pool', 'managed', 'default pool', 'private vmm']) {
        await attach(importer, await owner.run(wrapSlice, sort, 4 * MiB));
        const at = 2 * MiB - 1001 - 30;
        await owner.run((me, at) => me.region.write(me.noise(101, 1), at), at);
        await importer.run(async (me, at) => {
          await me.remote.put(me.noise(40, 2), at + 7);
          await me.peer.flush();
        }, at);
        const [found, expected] = await owner.run(async (me, at) => {
          const image = me.noise(101, 1);
          me.noise(40, 2).copy(image, 7);
          return [me.hash(await me.contents(me.region.subregion(at, 101))), me.hash(image)];
        }, at);
        t.is(found, expected, sort);
      }
    }),
  );

  for (const sort of ['plain', 'vmm', 'pool']) {
    test(
      `a slice of ${sort} memory is reached directly, and unmapped when its region is freed`,
      onPair(env, { importer: { strict: true } }, async (t, owner, importer) => {
        await attach(importer, await owner.run(wrapSlice, sort, 4 * MiB));
        t.is(await importer.run((me) => me.remote.transport), 'cuda-ipc');
        await exchange(t, owner, importer);
        await exchange(t, owner, importer, { paged: true });
        t.like(await importer.counters(), { mappingMisses: 1, mappings: 1 });
        await owner.run((me) => me.region.free());
        if (sort === 'pool') t.like(await importer.counters(), { mappings: 0 });
        await importer.run((me) => me.until(() => me.counters().mappings === 0));
      }),
    );
  }

  test(
    'VMM ranges may span more chunks than one answer passes, and share chunks with each other',
    onPair(env, { importer: { strict: true } }, async (t, owner, importer) => {
      const keys = await owner.run((me) => {
        const base = me.library.allocate('vmm', 140 << 20);
        const wrap = (start, byteLength) =>
          me.context.wrap({ memory: 'cuda', address: base + BigInt(start), byteLength });
        me.regions = [wrap(0, 137 << 20), wrap(137 << 20, 3 << 20)];
        me.assert.throws(() => wrap(137 << 20, 2 ** 40), { code: 'HAWSER_OUT_OF_RANGE' });
        return me.regions.map((region) => region.export());
      });
      await importer.run(async (me, keys) => {
        const remotes = [await me.peer.attach(keys[0]), await me.peer.attach(keys[1])];
        const source = await me.filled(3 << 20, 1);
        for (const at of [0, 127 << 20, 134 << 20]) await remotes[0].put(source, at);
        await remotes[1].put(source);
      }, keys);
      await owner.run(async (me) => {
        for (const [which, at] of [
          [0, 0],
          [0, 127 << 20],
          [0, 134 << 20],
          [1, 0],
        ]) {
          const bytes = await me.contents(me.regions[which].subregion(at, 3 << 20));
          me.assert.equal(me.hash(bytes), me.hash(me.noise(3 << 20, 1)));
        }
      });
      t.like(await importer.counters(), { mappingMisses: 2 });
      t.like(await owner.counters(), { handleRequests: 3 });
    }),
  );

  for (const [sort, reason] of [
    ['managed', /cannot share managed memory/],
    ['default pool', /pool must be created with/],
    ['private vmm', /VMM memory, which must be created with/],
  ]) {
    test(
      `${sort} memory is staged with a reason, but is a direct source, and direct within a process`,
      onPair(env, {}, async (t, owner, importer) => {
        await attach(importer, await owner.run(wrapSlice, sort, 2 * MiB));
        await exchange(t, owner, importer);
        const told = await importer.run((me) => [
          me.remote.transport,
          me.warnings,
          me.peer.explain(),
        ]);
        t.is(told[0], 'shm');
        t.regex(told[1].join(), reason);
        t.regex(JSON.stringify(told[2]), reason);

        await share(importer, owner, 2 * MiB);
        await owner.run(async (me) => {
          await me.remote.put(me.region);
          const other = await me.open({ strict: true });
          const remote = await (await other.connect(me.context.address)).attach(me.region.export());
          const copy = other.allocate(remote.byteLength, { memory: 'cuda' });
          await remote.get(copy);
          me.assert.equal(
            me.hash(await me.contents(copy)),
            me.hash(me.noise(remote.byteLength, 1)),
          );
          me.assert.deepEqual([me.remote.transport, remote.transport], ['cuda-ipc', 'cuda-ipc']);
          await other.close();
        });
        await importer.run(
          async (me, length) => {
            const bytes = await me.contents(me.region.subregion(0, length));
            me.assert.equal(me.hash(bytes), me.hash(me.noise(length, 1)));
          },
          2 * MiB - 4096,
        );
      }),
    );
  }

  test(
    'wrap refuses an address that no GPU has, and a range past its allocation',
    onPair(env, {}, async (t, owner) => {
      const wrap = (sort, byteLength) =>
        owner.run(
          (me, sort, byteLength) => {
            const address = sort ? me.library.allocate(sort, 4096) : 4096n;
            me.context.wrap({ memory: 'cuda', address, byteLength });
          },
          sort,
          byteLength,
        );
      await t.throwsAsync(wrap(undefined, 8), { code: 'HAWSER_INVALID_ARGUMENT' });
      await t.throwsAsync(wrap('pinned', 8), { code: 'HAWSER_INVALID_ARGUMENT' });
      await t.throwsAsync(wrap('plain', 4097), { code: 'HAWSER_OUT_OF_RANGE' });
    }),
  );

  for (const option of ['stream', 'event']) {
    test(
      `puts and sends wait for the caller's ${option}, and hold no thread meanwhile`,
      onPair(env, {}, async (t, owner, importer) => {
        await share(owner, importer, 4096);
        await exchange(t, owner, importer);
        await importer.run(async (me, option) => {
          const source = await me.filled(4096, 1);
          const fill = me.library.gatedFill(source.address, 7, 4096);
          const options = { [option]: fill[option] };
          let settled = 0;
          const calls = Array.from({ length: 8 }, () => me.remote.put(source, 0, options));
          calls.push(me.peer.send(source, options));
          for (const call of calls) void call.finally(() => settled++);
          const late = me.remote.get(source, 0, { ...options, timeout: 30 });
          await me.assert.rejects(late, { code: 'HAWSER_TIMEOUT' });
          await (await me.load('node:fs')).promises.stat('.');
          me.assert.equal(settled, 0);
          fill.open();
          await Promise.all(calls);
          await me.remote.put(source, 0, options);
          await me.assert.rejects(me.remote.put(source, 0, { [option]: 5 }), {
            code: 'HAWSER_INVALID_ARGUMENT',
          });
        }, option);
        await owner.run(async (me) => {
          me.assert.deepEqual(await me.contents(me.region), Buffer.alloc(4096, 7));
          me.assert.deepEqual((await me.peer.receive()).data, Buffer.alloc(4096, 7));
        });
      }),
    );
  }
}
