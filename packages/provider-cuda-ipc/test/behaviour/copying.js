import { attach, exchange, MiB, onPair, share } from '../rig/stage.js';

const ownersHash = (owner) => owner.run(async (me) => me.hash(await me.contents(me.region)));

export function copying(test, { env }) {
  for (const engine of ['auto', 'kernel', 'copy']) {
    test(
      `engine ${engine} copies ranges of every alignment and length, and nothing beside them`,
      onPair(env, { importer: { settings: { engine } } }, async (t, owner, importer) => {
        await share(owner, importer, 12 * MiB);
        const [expected, before] = await importer.run(async (me) => {
          const bytes = me.noise(4 << 20, 1);
          const source = await me.filled(bytes.length, 1);
          const before = me.counters();
          const image = Buffer.alloc(me.remote.byteLength);
          const ranges = { from: [], to: [], lengths: [] };
          let end = 0;
          const add = (from, skew, length) => {
            const to = Math.ceil((end + 1) / 16) * 16 + skew;
            end = to + length;
            bytes.copy(image, to, from, from + length);
            return { from, to, length };
          };
          for (let skews = 0; skews < 256; skews++) {
            for (const each of [1, 3, 15, 16, 17, 63, 2049, 8200]) {
              const { from, to, length } = add(skews >> 4, skews & 15, each);
              ranges.from.push(from);
              ranges.to.push(to);
              ranges.lengths.push(length);
            }
          }
          await me.remote.putRanges(source, ranges);
          for (const each of [1, 8, 31, 4097, 32768, 32769, 300_001, 1_100_003]) {
            for (const skew of [0, 1, 4, 13]) {
              const { from, to, length } = add(13 - skew, skew === 13 ? 0 : skew + 1, each);
              await me.remote.put(source.subregion(from, length), to);
            }
          }
          await me.peer.flush();
          return [me.hash(image), before];
        });
        t.is(await ownersHash(owner), expected);
        const { launches, copies } = await importer.counters();
        t.deepEqual(
          { launches: launches - before.launches, copies: copies - before.copies },
          {
            auto: { launches: 29, copies: 4 },
            kernel: { launches: 33, copies: 0 },
            copy: { launches: 0, copies: 2080 },
          }[engine],
        );
        await exchange(t, owner, importer, { memory: 'host', paged: true });
      }),
    );
  }

  test(
    'pages of every size and skew land where their indices said, and nothing beside them',
    onPair(env, {}, async (t, owner, importer) => {
      await share(owner, importer, 3 * MiB);
      await importer.run(async (me) => {
        const bytes = me.noise(3 << 20, 1);
        const whole = await me.filled(bytes.length, 1);
        const [image, found] = [Buffer.alloc(bytes.length), Buffer.alloc(bytes.length)];
        // Counts that leave a block's group partly filled, and sizes that end within a tile.
        for (const [count, pageBytes, skew] of [
          [2, 1, 0],
          [67, 13, 1],
          [9, 4096, 0],
          [301, 4100, 4],
          [7, 8193, 0],
          [33, 40_000, 16],
          [5, 262_144, 3],
        ]) {
          const from = Uint32Array.from({ length: count }, (_, i) => 2 * (count - i) - 1);
          const to = Uint32Array.from({ length: count }, (_, i) => 2 * ((i + 1) % count));
          from.forEach((page, i) => {
            const start = skew + page * pageBytes;
            bytes.copy(image, to[i] * pageBytes, start, start + pageBytes);
          });
          const source = whole.subregion(skew, 2 * count * pageBytes);
          const put = me.remote.putPages(source, { pageBytes, from, to });
          from.fill(2 ** 32 - 1);
          to.fill(1);
          await put;
          await me.remote.get(found);
          me.assert(found.equals(image), `${count} pages of ${pageBytes} bytes`);
        }
      });
      t.like(await importer.counters(), { launches: 7 });
    }),
  );

  test(
    'one bad index among many is named, and no page moves',
    onPair(env, {}, async (t, owner, importer) => {
      await share(owner, importer, 16_000);
      const before = await ownersHash(owner);
      await importer.run(async (me) => {
        const source = await me.filled(16_015, 1);
        for (const side of ['from', 'to']) {
          for (const at of [0, 501, 998]) {
            for (const bad of [1000, 2 ** 31, 2 ** 32 - 1]) {
              const order = Uint32Array.from({ length: 999 }, (_, i) => i + 1);
              const pages = { pageBytes: 16, from: order, to: order, [side]: order.with(at, bad) };
              await me.assert.rejects(me.remote.putPages(source, pages), {
                code: 'HAWSER_OUT_OF_RANGE',
                message: new RegExp(`^${side}\\[${at}\\] is ${bad},`),
              });
            }
          }
        }
      });
      t.is(await ownersHash(owner), before);
    }),
  );

  test(
    'short puts from the host land at any length and skew, and nothing beside them',
    onPair(env, {}, async (t, owner, importer) => {
      await share(owner, importer, MiB);
      const expected = await importer.run(async (me) => {
        const image = Buffer.alloc(me.remote.byteLength);
        let at = 0;
        for (const length of [1, 2, 3, 8, 255, 4098, 24_575, 24_576, 24_577]) {
          for (const gap of [1, 2, 3, 4]) {
            const bytes = me.noise(length, gap);
            await me.remote.put(bytes, (at += gap));
            at += bytes.copy(image, at);
          }
        }
        return me.hash(image);
      });
      t.is(await ownersHash(owner), expected);
    }),
  );

  test(
    'each awaited put reads its source afresh',
    onPair({ ...env, FAKE_CUDA_DELAY_US: '0' }, {}, async (t, owner, importer) => {
      await share(owner, importer, 4096);
      await importer.run(async (me) => {
        for (const length of [8, 256, 257, 4096]) {
          const source = me.context.allocate(length, { memory: 'cuda' });
          const found = Buffer.alloc(length);
          for (let round = 0; round < 50; round++) {
            await source.write(me.noise(length, round));
            await me.remote.put(source);
            await me.remote.get(found);
            me.assert.deepEqual(found, me.noise(length, round));
          }
        }
      });
      t.like(await importer.counters(), { launches: 200 });
    }),
  );

  test(
    'puts and gets that are issued together share a launch, whichever regions they use',
    onPair(env, {}, async (t, owner, importer) => {
      await share(owner, importer, 4096 * 100);
      await importer.run(async (me) => {
        const halves = [await me.filled(2048 * 100, 1), await me.filled(2048 * 100, 2)];
        const back = me.context.allocate(4096 * 100, { memory: 'cuda' });
        for (let i = 0; i < 4096; i++) {
          void me.remote.put(
            halves[i & 1].subregion((i >> 1) * 100, 100),
            (i & 1) * 204_800 + (i >> 1) * 100,
          );
        }
        await me.peer.flush();
        await Promise.all(
          Array.from({ length: 4096 }, (_, i) =>
            me.remote.get(back.subregion(i * 100, 100), i * 100),
          ),
        );
        const expected = Buffer.concat([me.noise(204_800, 1), me.noise(204_800, 2)]);
        me.assert.equal(me.hash(await me.contents(back)), me.hash(expected));
      });
      t.like(await importer.run((me) => me.context.stats().transports['cuda-ipc']), {
        operations: { put: 4096, get: 4096 },
        bytes: { put: 409_600, get: 409_600 },
        counters: { launches: 2, launchedPieces: 8192 },
      });
    }),
  );

  test(
    'a fence parts the puts around it, and a bad put fails alone',
    onPair(env, {}, async (t, owner, importer) => {
      await share(owner, importer, 64);
      const [expected, codes] = await importer.run(async (me) => {
        const source = await me.filled(640, 1);
        const freed = source.subregion(0, 8);
        await freed.free();
        const calls = [];
        for (let round = 0; round < 10; round++) {
          for (const at of [0, 32]) void me.remote.put(source.subregion(64 * round + at, 32), at);
          if (round === 0)
            calls.push(
              me.remote.put(source, 0),
              me.remote.put(freed),
              me.remote.put(source.subregion(0, 1), 0.5),
            );
          me.peer.fence();
        }
        const outcomes = await Promise.allSettled(calls);
        await me.remote.put(source.subregion(0, 0), 64);
        await me.peer.flush();
        return [
          me.hash(me.noise(640, 1).subarray(576)),
          outcomes.map(({ reason }) => reason?.code),
        ];
      });
      t.deepEqual(codes, ['HAWSER_OUT_OF_RANGE', 'HAWSER_CLOSED', 'HAWSER_INVALID_ARGUMENT']);
      t.is(await ownersHash(owner), expected);
      t.like(await importer.counters(), { launches: 10, launchedPieces: 20 });
    }),
  );

  test(
    'puts and gets that are awaited one by one land in turn, and stop at a revoke',
    onPair({ ...env, FAKE_CUDA_DELAY_US: '0' }, {}, async (t, owner, importer) => {
      await share(owner, importer, 4096);
      const key = await owner.run(
        (me) => (me.key = (me.region = me.region.subregion(96, 4000)).export()),
      );
      await attach(importer, key);
      await importer.run(async (me) => {
        me.source = await me.filled(4000, 1);
        const back = me.context.allocate(4000, { memory: 'cuda' });
        let turns = 0;
        const timer = setInterval(() => turns++, 1);
        for (let at = 0; at < 4000; at += 2) {
          await me.remote.put(me.source.subregion(at, 2), at);
          await me.remote.get(back.subregion(at, 2), at);
        }
        clearInterval(timer);
        me.assert(turns > 0);
        me.assert.deepEqual(await me.contents(back), me.noise(4000, 1));
        me.assert.equal(me.context.stats().transports['cuda-ipc'].bytes.put, 4000);
      });
      t.is(await ownersHash(owner), await owner.run((me) => me.hash(me.noise(4000, 1))));
      await owner.run((me) => me.region.revoke(me.key));
      await t.throwsAsync(
        importer.run((me) => me.remote.put(me.source)),
        { code: 'HAWSER_STALE_KEY' },
      );
      await t.throwsAsync(
        importer.run((me) => me.peer.flush()),
        { code: 'HAWSER_STALE_KEY' },
      );
    }),
  );

  test(
    'more pages than one launch takes, and more copies than there are events, all arrive',
    onPair(env, {}, async (t, owner, importer) => {
      await share(owner, importer, 2 * MiB);
      const expected = await importer.run(async (me) => {
        const source = await me.filled(2 << 20, 1);
        const before = me.counters();
        await Promise.all(
          Array.from({ length: 700 }, () => me.remote.put(source.subregion(1, (1 << 20) + 1))),
        );
        const order = Uint32Array.from({ length: 65_536 }, (_, i) => (i * 7919) % 65_536);
        await me.remote.putPages(source, { pageBytes: 32, from: order, to: order });
        me.assert.deepEqual(
          [me.counters().copies - before.copies, me.counters().launches],
          [700, 4],
        );
        return me.hash(me.noise(2 << 20, 1));
      });
      t.is(await ownersHash(owner), expected);
    }),
  );

  test(
    'a message is staged below minMessage, and read in place from there on',
    onPair(env, { owner: { settings: { minMessage: '4k' } } }, async (t, owner, importer) => {
      for (const [length, mappings] of [
        [4095, 0],
        [4096, 1],
      ]) {
        await Promise.all([
          owner.run(async (me, length) => me.peer.send(await me.filled(length, 1)), length),
          importer.run(async (me, length) => {
            const into = me.context.allocate(length, { memory: 'cuda' });
            await me.peer.receive({ into });
            me.assert.deepEqual(await me.contents(into), me.noise(length, 1));
          }, length),
        ]);
        t.like(await importer.counters(), { mappings });
      }
    }),
  );

  test(
    'a read-only key gets directly, and neither maps nor puts',
    onPair(env, {}, async (t, owner, importer) => {
      const key = await owner.run(async (me) =>
        (me.region = await me.filled(4096, 1)).export({ access: 'read' }),
      );
      await attach(importer, key);
      const [transport, hash] = await importer.run(async (me) => {
        const target = me.context.allocate(4096, { memory: 'cuda' });
        await me.remote.get(target);
        return [me.remote.transport, me.hash(await me.contents(target))];
      });
      t.deepEqual([transport, hash], ['cuda-ipc', await ownersHash(owner)]);
      await t.throwsAsync(
        importer.run((me) => me.remote.map()),
        { code: 'HAWSER_UNSUPPORTED' },
      );
      await t.throwsAsync(
        importer.run((me) => me.remote.put(new Uint8Array(1))),
        { code: 'HAWSER_ACCESS_DENIED' },
      );
    }),
  );
}
