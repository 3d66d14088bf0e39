import assert from 'node:assert/strict';
import { codeOf, failsWith, briefPause, sameBytes } from '../bytes/assertions.js';
import { seeded } from '../bytes/seeded.js';
import { exportable, pairs, regions } from '../bytes/shapes.js';
import { withPromise } from '../harness/rule.js';
import type { Offer, Side } from '../harness/side.js';

const SIZE = 100_000;

function endings({ kinds }: Side) {
  return pairs(exportable(kinds), ['revoke', 'free'] as const).map(([shape, how]) => ({
    shape,
    end: ({ region, key }: Offer) => (how === 'free' ? region.free() : region.revoke(key)),
    how,
    // A whole allocation cannot be inspected once it is freed.
    visible: how === 'revoke' || shape.form !== 'region',
  }));
}

export const revocation = withPromise(
  'Once revoke or free resolves, nothing more lands through that key.',
  [
    {
      name: 'a revoked or freed key is stale for every operation, and the next flush says so',
      async origin(side) {
        for (const { how } of side.each(endings(side))) {
          const key = await side.meet<string>();
          const remote = await side.peer.attach(key);
          const [bytes, page] = [seeded(1, SIZE), Uint32Array.of(0)];
          await remote.get(new Uint8Array(8));
          await side.meet();
          await side.meet();
          // A side that cannot map may fail with HAWSER_UNSUPPORTED instead, until it learns of the
          // revocation.
          const mapping = codeOf(remote.map());
          await failsWith(
            'HAWSER_STALE_KEY',
            remote.put(bytes.subarray(0, 8)),
            remote.put(bytes, 0, { notify: {} }),
            remote.putPages(bytes, { pageBytes: 64, from: page, to: page }),
            remote.get(bytes),
            remote.fetchAdd(0, 1),
            side.peer.attach(key),
          );
          assert.match(String(await mapping), /^HAWSER_(STALE_KEY|UNSUPPORTED)$/);
          sameBytes(bytes, seeded(1, SIZE), `the target of a get after ${how}`);
          await remote.revoked;
          await failsWith('HAWSER_STALE_KEY', remote.map(), side.peer.flush());
          await side.peer.flush();
          await side.meet();
        }
      },
      async target(side) {
        for (const { shape, end, visible } of side.each(endings(side))) {
          const offer = await side.offer(shape, seeded(0, SIZE));
          await side.meet();
          await end(offer);
          await side.meet();
          await side.meet();
          if (visible) await offer.patch.holds(seeded(0, SIZE), 'the region');
        }
        await failsWith('HAWSER_TIMEOUT', side.peer.receive({ timeout: 10 }));
      },
    },
    {
      name: 'nothing lands after a revoke or free that comes amid a stream of puts',
      async origin(side) {
        const bytes = seeded(1, SIZE);
        for (const { how } of side.each(endings(side))) {
          const remote = await side.take();
          await remote.put(bytes, 0, { notify: {} });
          let code: string | undefined;
          while (code === undefined) {
            code = await codeOf(Promise.all([remote.put(bytes), remote.put(bytes.subarray(0, 8))]));
          }
          assert.equal(code, 'HAWSER_STALE_KEY', `after ${how}, a put failed with ${code}`);
          await failsWith('HAWSER_STALE_KEY', side.peer.flush());
          await side.meet();
        }
      },
      async target(side) {
        for (const { shape, end, visible } of side.each(endings(side))) {
          const offer = await side.offer(shape, seeded(0, SIZE));
          await side.peer.receive();
          await end(offer);
          const patch = visible ? offer.patch : await side.place(shape, seeded(0, SIZE));
          await patch.fill(seeded(2, SIZE));
          await Promise.all([side.meet(), briefPause()]);
          await patch.holds(seeded(2, SIZE), 'the reused memory');
        }
      },
    },
    {
      name: 'revoking one key leaves another to the same region working',
      async origin(side) {
        for (const kind of side.kinds) {
          side.begin(kind);
          const [first, second] = [await side.take(), await side.take()];
          await side.meet();
          await first.revoked;
          await second.put(seeded(1, SIZE));
          await side.peer.flush();
          await side.meet();
        }
      },
      async target(side) {
        for (const shape of side.each(regions(side.kinds))) {
          const { patch, region, key } = await side.offer(shape, seeded(0, SIZE));
          await side.meet(region.export());
          await side.meet();
          await region.revoke(key);
          await side.meet();
          await patch.holds(seeded(1, SIZE), 'the region');
        }
      },
    },
  ],
);
