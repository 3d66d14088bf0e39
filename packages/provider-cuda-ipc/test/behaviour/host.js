// Transfers between a GPU and allocated host memory.
import { attach, MiB, onPair, share } from '../rig/stage.js';

const strict = { owner: { strict: true }, importer: { strict: true } };

/**
 * Moves noise out and back in every way, between `me.remote` and local memory of that kind. The CPU
 * fills and checks what is on the host, so it gives how many bytes were staged on the way.
 */
async function everyWay(me, memory) {
  const { remote } = me;
  const { byteLength } = remote;
  const order = Uint32Array.from({ length: byteLength / 40_960 }, (_, i) => i).reverse();
  const pages = { pageBytes: 40_960, from: order, to: order };
  const cuts = [0, 1, 65_535, 65_539, 300_001, byteLength];
  const starts = cuts.slice(0, -1);
  const ranges = { from: starts, to: starts, lengths: starts.map((at, i) => cuts[i + 1] - at) };
  let staged = 0;
  let seed = 0;
  for (const [put, get, ...layout] of [
    ['putPages', 'getRanges', pages, ranges],
    ['putRanges', 'get', ranges, 0],
    ['put', 'getPages', 0, pages],
  ]) {
    const source = await me.filled(byteLength, ++seed, memory);
    const target = me.context.allocate(byteLength, { memory });
    const before = me.counters().stagedBytes;
    await remote[put](source, layout[0]);
    await remote[get](target, layout[1]);
    staged += me.counters().stagedBytes - before;
    me.assert((await me.contents(target)).equals(me.noise(byteLength, seed)), `${put}, ${get}`);
    await Promise.all([source.free(), target.free()]);
  }
  return staged;
}

export function host(test, { env }) {
  const BYTES = 1024 * 40_960;

  for (const engine of ['auto', 'kernel', 'copy']) {
    for (const [local, remote] of [
      ['host', 'cuda'],
      ['cuda', 'host'],
    ]) {
      test(
        `engine ${engine} moves whole regions, pages and ranges in place, between our ${local} memory and a peer's ${remote}`,
        onPair(
          env,
          { importer: { strict: true, settings: { engine } } },
          async (t, owner, importer) => {
            await share(owner, importer, BYTES, remote);
            t.is(await importer.run(everyWay, local), 0);
            t.like(await importer.counters(), { directBytes: 6 * BYTES });
            await owner.run(async (me) => {
              me.assert((await me.contents(me.region)).equals(me.noise(me.region.byteLength, 3)));
            });
            await importer.run(async (me) => {
              await me.remote.detach();
              await me.until(() => me.counters().pins === 0 && me.counters().pinnedBytes === 0);
            });
          },
        ),
      );
    }
  }

  test(
    'explain marks the routes between a GPU and the host as pinnable, and no others',
    onPair(env, strict, async (t, owner, importer) => {
      await share(owner, importer, MiB);
      const [routes, table] = await importer.run((me) => [
        me.peer.explain().routes,
        String(me.peer.explain()),
      ]);
      const pinnable = routes.filter((route) => route.pinnable);
      t.deepEqual(pinnable.map((r) => `${r.operation} ${r.local} ${r.remote}`).sort(), [
        'get cuda host',
        'get host cuda',
        'put cuda host',
        'put host cuda',
      ]);
      t.regex(table, /put, get +host, cuda +any +cuda-ipc +direct, in place if pinned/);
    }),
  );

  test(
    "pages and ranges land whichever engines their trials give them, in a peer's GPU memory",
    onPair(env, strict, async (t, owner, importer) => {
      await share(owner, importer, 4 * MiB);
      await importer.run(async (me) => {
        const [source, target] = [4 << 20, 4 << 20].map((length) => me.context.allocate(length));
        const order = Uint32Array.from({ length: 31 }, (_, i) => (7 * i) % 31);
        const starts = Array.from(order, (page) => page << 17);
        for (let seed = 0; seed < 12; seed++) {
          await source.write(me.noise(31 << 17, seed));
          await me.remote.putPages(source, { pageBytes: 1 << 17, from: order, to: order });
          await me.remote.getRanges(target, {
            from: starts,
            to: starts,
            lengths: starts.map(() => 1 << 17),
          });
          me.assert(Buffer.compare(source.bytes, target.bytes) === 0, `round ${seed}`);
        }
      });
      const { launches, copies, stagedBytes } = await importer.counters();
      t.true(launches > 0 && copies > 0 && stagedBytes === 0);
    }),
  );

  test(
    'read, write and messages move host regions in place',
    onPair(env, strict, async (t, owner, importer) => {
      const length = 3 * MiB + 5;
      await owner.run(async (me, length) => {
        const source = await me.filled(length + 3, 1, 'host');
        const [gpu, target] = ['cuda', 'host'].map((memory) =>
          me.context.allocate(length, { memory }),
        );
        await gpu.write(source.subregion(3, length));
        await target.write(gpu);
        me.assert(
          me
            .noise(length + 3, 1)
            .subarray(3)
            .equals(target.bytes),
        );
        me.sent = [me.peer.send(gpu), me.peer.send(target)];
      }, length);
      await importer.run(async (me, length) => {
        const [first, gpu, last] = ['host', 'cuda', 'host'].map((memory) =>
          me.context.allocate(length, { memory }),
        );
        await me.peer.receive({ into: first });
        await me.peer.receive({ into: gpu });
        await gpu.read(last);
        for (const { bytes } of [first, last])
          me.assert(
            me
              .noise(length + 3, 1)
              .subarray(3)
              .equals(bytes),
          );
      }, length);
      await owner.run((me) => Promise.all(me.sent));
      t.like(await owner.counters(), { directBytes: 2 * length, stagedBytes: 0 });
      t.like(await importer.counters(), { directBytes: 3 * length, stagedBytes: 0 });
    }),
  );

  test(
    'pages of a large, sparsely used region move in place, and leave the rest without memory',
    onPair(env, strict, async (t, owner, importer) => {
      await share(owner, importer, 2 ** 31, 'host');
      const grown = await importer.run(async (me) => {
        const near = Uint32Array.from({ length: 256 }, (_, i) => i);
        const far = near.map((i) => 255 * i + 7);
        const [source, target] = [await me.filled(8 << 20, 1), await me.filled(8 << 20, 2)];
        const before = me.resident('Shmem');
        await me.remote.putPages(source, { pageBytes: 32_768, from: near, to: far });
        await me.remote.getPages(target, { pageBytes: 32_768, from: far, to: near });
        const grown = me.resident('Shmem') - before;
        me.assert((await me.contents(target)).equals(me.noise(8 << 20, 1)));
        return grown;
      });
      t.like(await importer.counters(), { directBytes: 16 * MiB, pinnedBytes: 16 * MiB });
      t.true(grown < 64 * MiB, `${grown} bytes became resident`);
    }),
  );

  test(
    'a region that fills up is pinned afresh, in few parts',
    onPair(env, strict, async (t, owner, importer) => {
      await share(owner, importer, 64 * MiB, 'host');
      const pins = await importer.run(async (me) => {
        const source = await me.filled(64 << 20, 1);
        const odd = Uint32Array.from({ length: 100 }, (_, i) => 2 * i + 1);
        await me.remote.putPages(source, { pageBytes: 65_536, from: odd, to: odd });
        const { pins } = me.counters();
        await me.remote.put(me.noise(40 << 20, 2));
        await me.remote.put(source);
        await me.until(() => me.counters().pins === 2);
        return pins;
      });
      t.is(pins, 100);
      await owner.run((me) => me.assert(me.noise(64 << 20, 1).equals(me.region.bytes)));
    }),
  );

  test(
    "memory under a read-only key is read in place, with no copy of its pages, and shows the owner's later stores",
    onPair(env, strict, async (t, owner, importer) => {
      const length = 96 * MiB;
      await attach(
        importer,
        await owner.run(
          async (me, length) =>
            (me.region = await me.filled(length, 1, 'host')).export({ access: 'read' }),
          length,
        ),
      );
      const grown = await importer.run(async (me, length) => {
        me.gpu = await me.filled(length, 2);
        me.mapped = await me.remote.map();
        const before = me.resident('Anon');
        await me.remote.get(me.gpu);
        await me.gpu.write(me.mapped);
        return me.resident('Anon') - before;
      }, length);
      t.true(grown < length / 2, `${grown} bytes were copied`);
      await owner.run((me) => me.region.write(me.noise(me.region.byteLength, 3)));
      await importer.run(async (me, length) => {
        await me.remote.get(me.gpu);
        me.assert((await me.contents(me.gpu)).equals(me.noise(length, 3)));
      }, length);
      t.like(await importer.counters(), { directBytes: 3 * length });
    }),
  );

  test(
    "a private mapping's own stores reach the GPU, and the GPU's stay private, also after a revoke",
    onPair(env, strict, async (t, owner, importer) => {
      const keys = await owner.run(async (me) => {
        me.region = await me.filled(1 << 20, 1, 'host');
        return (me.keys = ['read', 'read-write'].map((access) => me.region.export({ access })));
      });
      await importer.run(async (me, keys) => {
        me.gpu = me.context.allocate(1 << 20, { memory: 'cuda' });
        me.maps = [];
        for (const key of keys) me.maps.push(await (await me.peer.attach(key)).map());
        for (const map of me.maps) await me.gpu.write(map);
      }, keys);
      t.like(await importer.counters(), { directBytes: 2 * MiB });
      await owner.run((me) => me.region.revoke(me.keys[1]));
      await importer.run(async (me) => {
        for (const map of me.maps) {
          const image = me.noise(1 << 20, 1);
          map.bytes[700_000] = image[700_000] ^= 1;
          await me.gpu.write(map);
          me.assert((await me.contents(me.gpu)).equals(image));
          await me.gpu.write(me.noise(1 << 20, 2));
          await me.gpu.read(map);
          me.assert(me.noise(1 << 20, 2).equals(map.bytes));
        }
      });
      await owner.run((me) => me.assert(me.noise(1 << 20, 1).equals(me.region.bytes)));
    }),
  );

  test(
    'pinnedBytes evicts the least recently used region, and what cannot fit is staged, with a warning',
    onPair(env, { owner: { settings: { pinnedBytes: '8m' } } }, async (t, owner) => {
      const [afterThree, warnings] = await owner.run(async (me) => {
        const gpu = me.context.allocate(9 << 20, { memory: 'cuda' });
        const cross = async (region, seed) => {
          await region.write(me.noise(region.byteLength, seed));
          await gpu.write(region);
          me.assert(me.counters().pinnedBytes <= 8 << 20);
          const found = await me.contents(gpu.subregion(0, region.byteLength));
          me.assert(found.equals(me.noise(region.byteLength, seed)));
        };
        const [a, b, c, large] = [4, 4, 4, 9].map((mib) => me.context.allocate(mib << 20));
        for (const [seed, region] of [a, b, a, c, a].entries()) await cross(region, seed);
        const counters = me.counters();
        me.assert.deepEqual(me.warnings, []);
        await cross(large, 9);
        return [counters, me.warnings];
      });
      t.like(afterThree, { evictedPins: 1, pins: 2, directBytes: 20 * MiB });
      t.like(await owner.counters(), { evictedPins: 1, directBytes: 20 * MiB });
      t.regex(warnings.join(), /staged.*pinnedBytes/s);
    }),
  );

  test(
    'regions that are freed while their transfers run are unpinned after them',
    onPair(env, strict, async (t, owner, importer) => {
      await share(owner, importer, 8 * MiB);
      await importer.run(async (me) => {
        const regions = [];
        for (let i = 0; i < 8; i++) regions.push(await me.filled(1 << 20, i, 'host'));
        const puts = regions.map((region, i) => me.remote.put(region, i << 20));
        await Promise.all([...puts, ...regions.map((region) => region.free())]);
        await me.until(() => me.counters().pins === 0);
      });
      t.like(await importer.counters(), { directBytes: 8 * MiB, pinnedBytes: 0 });
      await owner.run(async (me) => {
        const parts = Array.from({ length: 8 }, (_, i) => me.noise(1 << 20, i));
        me.assert((await me.contents(me.region)).equals(Buffer.concat(parts)));
      });
    }),
  );

  test(
    'a put that is aborted while its memory is pinned moves nothing, and leaves no pin behind',
    onPair(env, strict, async (t, owner, importer) => {
      await share(owner, importer, 8 * MiB);
      await importer.run(async (me) => {
        const source = await me.filled(8 << 20, 1, 'host');
        const controller = new AbortController();
        const put = me.remote.put(source, 0, { signal: controller.signal });
        controller.abort();
        await Promise.all([me.assert.rejects(put, { code: 'HAWSER_ABORTED' }), source.free()]);
        await me.remote.detach();
        await me.assert.rejects(me.peer.flush(), { code: 'HAWSER_ABORTED' });
        await me.until(() => me.counters().pins === 0);
      });
      t.like(await importer.counters(), { directBytes: 0, stagedBytes: 0 });
    }),
  );

  test(
    'among layers that are issued together, a bad one fails alone, indices are read at the call, and a fence holds',
    onPair(env, strict, async (t, owner, importer) => {
      const keys = await owner.run((me) => {
        me.layers = [0, 1, 2].map(() => me.context.allocate(64, { memory: 'cuda' }));
        return (me.keys = me.layers.map((layer) => layer.export()));
      });
      await importer.run(async (me, keys) => {
        me.remotes = await Promise.all(keys.map((key) => me.peer.attach(key)));
      }, keys);
      await owner.run((me) => me.layers[2].revoke(me.keys[2]));
      const codes = await importer.run(async (me) => {
        const [first, second, revoked] = me.remotes;
        const source = await me.filled(64, 1);
        const back = me.context.allocate(64, { memory: 'cuda' });
        const pages = { pageBytes: 16, from: Uint32Array.of(0, 1), to: Uint32Array.of(0, 1) };
        const calls = [first.putPages(source, pages), revoked.putPages(source, pages)];
        pages.to[1] = 4;
        calls.push(second.putPages(source, pages));
        for (const side of [pages.from, pages.to]) side.set([2, 3]);
        calls.push(second.putPages(source, pages));
        me.peer.fence();
        calls.push(second.getPages(back, pages));
        for (const side of [pages.from, pages.to]) side.set([0, 1]);
        calls.push(first.getPages(back, pages));
        const outcomes = await Promise.allSettled([...calls, me.peer.flush()]);
        me.assert.deepEqual(await me.contents(back), me.noise(64, 1));
        return outcomes.map(({ reason }) => reason?.code ?? 'done');
      });
      const [stale, range] = ['HAWSER_STALE_KEY', 'HAWSER_OUT_OF_RANGE'];
      t.deepEqual(codes, ['done', stale, range, 'done', 'done', 'done', stale]);
    }),
  );

  for (const memory of ['cuda', 'host']) {
    test(
      `pages of many layers share a launch on their way to ${memory} memory`,
      onPair(
        env,
        { importer: { strict: true, settings: { engine: 'kernel' } } },
        async (t, owner, importer) => {
          const keys = await owner.run((me, memory) => {
            me.layers = Array.from({ length: 16 }, () => me.context.allocate(1 << 17, { memory }));
            return me.layers.map((layer) => layer.export());
          }, memory);
          const launches = await importer.run(async (me, keys) => {
            const remotes = await Promise.all(keys.map((key) => me.peer.attach(key)));
            const layers = await Promise.all(keys.map((_, i) => me.filled(1 << 17, i)));
            const from = Uint32Array.from({ length: 32 }, (_, i) => i);
            const pages = { pageBytes: 4096, from, to: from.toReversed() };
            await Promise.all(remotes.map((remote, i) => remote.put(layers[i])));
            const before = me.counters().launches;
            remotes.forEach((remote, i) => void remote.putPages(layers[i], pages));
            await me.peer.flush();
            return me.counters().launches - before;
          }, keys);
          t.is(launches, 1);
          await owner.run(async (me) => {
            for (const [i, layer] of me.layers.entries()) {
              const sent = me.noise(1 << 17, i);
              const pages = Array.from({ length: 32 }, (_, at) =>
                sent.subarray(4096 * at, 4096 * (at + 1)),
              );
              me.assert((await me.contents(layer)).equals(Buffer.concat(pages.reverse())));
            }
          });
        },
      ),
    );
  }
}
