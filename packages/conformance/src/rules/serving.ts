import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import type { HawserError } from '@hawser/core';
import { sameBytes } from '../bytes/assertions.js';
import { seeded } from '../bytes/seeded.js';
import { withPromise } from '../harness/rule.js';

const SIZE = 300_001;
const HEADER = 13;
const PAGE = 1000;

export const serving = withPromise(
  'Pools, names, windows and files work as any other region does.',
  [
    {
      name: "a pool's region is filled from a stream, found by name, and paged behind a header",
      async origin(side) {
        for (const { kind } of side.each(side.kinds.map((kind) => ({ kind })))) {
          const remote = await side.peer.attach({ name: `pool of ${kind}` }, { wait: true });
          const body = remote.subregion(HEADER, SIZE - HEADER);
          const seen = new Uint8Array(PAGE);
          await body.getPages(seen, {
            pageBytes: PAGE,
            from: Uint32Array.of(2),
            to: Uint32Array.of(0),
          });
          sameBytes(
            seen,
            seeded(1, SIZE).subarray(HEADER + 2 * PAGE, HEADER + 3 * PAGE),
            'the page',
          );
          await body.put(seeded(2, SIZE).subarray(HEADER));
          await remote.detach();
          await side.meet();
        }
      },
      async target(side) {
        for (const { kind } of side.each(side.kinds.map((kind) => ({ kind })))) {
          const pool = side.context.pool(2 * SIZE, { memory: kind });
          await pool.acquire(1);
          const region = await pool.acquire(SIZE);
          await region.readFrom(Readable.from([seeded(1, SIZE)]));
          side.context.publish(`pool of ${kind}`, region, { access: 'read-write' });
          await side.meet();
          const stream = new PassThrough();
          const [written] = await Promise.all([buffer(stream), region.writeTo(stream)]);
          const expected = [seeded(1, SIZE).subarray(0, HEADER), seeded(2, SIZE).subarray(HEADER)];
          sameBytes(written, Buffer.concat(expected), 'the region');
          await region.free();
          await pool.acquire(SIZE);
          await pool.free();
        }
      },
    },
    {
      name: 'a mapped file can be read by a peer, wherever files can be mapped',
      async origin(side) {
        const key = await side.meet<string | undefined>();
        if (!key) return;
        const seen = new Uint8Array(SIZE);
        await (await side.peer.attach(key)).get(seen);
        sameBytes(seen, seeded(3, SIZE), 'the file');
        await side.meet();
      },
      async target(side) {
        const folder = await mkdtemp(join(tmpdir(), 'hawser-'));
        await writeFile(join(folder, 'file'), seeded(3, SIZE));
        const file = await side.context
          .mapFile(join(folder, 'file'))
          .catch((error: unknown) => {
            if ((error as HawserError).code === 'HAWSER_UNSUPPORTED') return undefined;
            throw error;
          })
          .finally(() => rm(folder, { recursive: true }));
        await side.meet(file?.export());
        if (file !== undefined) await side.meet();
        await file?.free();
      },
    },
  ],
);
