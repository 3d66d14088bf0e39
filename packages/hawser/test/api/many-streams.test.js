import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import test from 'ava';
import { pair } from './pair.js';

const WINDOW = 1 << 20;

for (const transports of ['shm', 'tcp']) {
  for (const [count, chunks, chunkBytes] of [
    [12, 8, 65_536],
    [12, 2, 1 << 20],
    [200, 30, 1000],
  ]) {
    for (const tags of ['tags of their own', 'one tag']) {
      test(`${transports}: ${count} streams of ${chunkBytes}-byte chunks on ${tags} are read last to first`, async (t) => {
        const options = { transports, settings: { core: { messageWindow: WINDOW } } };
        const { peer, back } = await pair(t, options);
        const open = (side) =>
          Array.from({ length: count }, (_, i) => side.stream({ tag: tags === 'one tag' ? 0 : i }));
        const written = open(peer).map((stream, i) =>
          pipeline(Array(chunks).fill(Buffer.alloc(chunkBytes, i)), stream),
        );
        await peer.flush();
        await peer.send(Buffer.alloc(WINDOW / 16), { tag: 1000 });
        t.is((await back.receive()).tag, 1000);
        for (const [i, stream] of [...open(back).entries()].reverse()) {
          t.true(
            (await buffer(stream)).equals(Buffer.alloc(chunks * chunkBytes, i)),
            `stream ${i}`,
          );
        }
        await Promise.all(written);
      });
    }
  }
}
