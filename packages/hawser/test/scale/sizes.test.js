import { totalmem } from 'node:os';
import test from 'ava';
import { attached, code } from '../api/pair.js';

const GiB = 2 ** 30;
const PAGE = 4096;
const SIZE = 4 * GiB + (64 << 20);
const noise = Buffer.from(Array.from({ length: 300_000 }, (_, i) => 1 + (i % 251)));

/** Pages that are never touched cost nothing, but a region cannot be larger than the host. */
const sparse = totalmem() > SIZE ? test.serial : test.serial.skip;
const heavy = process.env.HEAVY_TESTS ? test.serial : test.serial.skip;
const at = (region, offset, length) => Buffer.from(region.view(Uint8Array, offset, length));

for (const transports of ['shm', 'tcp']) {
  sparse(`${transports}: every operation lands where it should, past 2 and 4 GiB`, async (t) => {
    const { user, peer, back, region, remote } = await attached(t, SIZE, { transports });
    const local = user.allocate(SIZE);
    const { length } = noise;
    for (const edge of [2 * GiB, 4 * GiB]) {
      for (const [offset, bytes] of [
        [edge - 1000, noise],
        [edge + PAGE, noise.subarray(7, 15)],
      ]) {
        await remote.put(bytes, offset);
        await peer.flush();
        await remote.get(local.subregion(offset, bytes.length), offset);
        for (const side of [region, local]) t.true(at(side, offset, bytes.length).equals(bytes));
      }
      const far = edge + (1 << 20);
      const [from, to] = [Uint32Array.of(edge / PAGE), Uint32Array.of(far / PAGE)];
      await remote.putPages(local, { pageBytes: PAGE, from, to });
      await remote.putRanges(local, { from: [edge], to: [far + PAGE], lengths: [99] });
      const waiting = region.waitUntil(far + 2 * PAGE, '==', 5n);
      t.is(await remote.fetchAdd(far + 2 * PAGE, 5n), 0n);
      await Promise.all([waiting, peer.flush()]);
      t.true(at(region, far, PAGE).equals(at(local, edge, PAGE)));
      t.true(at(region, far + PAGE, 99).equals(at(local, edge, 99)));

      const part = region.subregion(edge + (2 << 20), length);
      await (await peer.attach(part.export())).put(noise);
      await peer.flush();
      const into = local.subregion(edge + (3 << 20), length);
      await Promise.all([back.send(part), peer.receive({ into })]);
      t.true(at(local, edge + (3 << 20), length).equals(noise));
    }
    // Where an offset cut to 31 or 32 bits would have led.
    for (const side of [region, local]) t.false(at(side, 0, 4 << 20).includes(1));
    await t.throwsAsync(remote.put(noise, SIZE - length + 1), code('OUT_OF_RANGE'));
  });

  test.serial(`${transports}: a million pages move in one call`, async (t) => {
    const count = 2 ** 20;
    const { peer, region, remote } = await attached(t, 8 * count, { transports });
    const source = new Float64Array(count).map((_, i) => i + 1);
    const from = new Uint32Array(count).map((_, i) => i);
    const to = from.map((i) => (i * 7919) % count);
    await remote.putPages(source, { pageBytes: 8, from, to });
    await peer.flush();
    const landed = region.view(Float64Array);
    t.true(to.every((page, i) => landed[page] === i + 1));
    const again = new Float64Array(count);
    await remote.getPages(again, { pageBytes: 8, from: to, to: from });
    t.true(Buffer.from(again.buffer).equals(Buffer.from(source.buffer)));
  });

  heavy(`${transports}: one transfer moves over 4 GiB (HEAVY_TESTS=1; 9 GB)`, async (t) => {
    t.timeout(600_000);
    const { user, peer, back, region, remote } = await attached(t, SIZE, { transports });
    const local = user.allocate(SIZE);
    const slices = Array.from({ length: SIZE / 2 ** 26 }, (_, i) => i * 2 ** 26);
    const slice = (side, offset) => side.view(Uint32Array, offset, 2 ** 24);
    const same = (offset) => {
      const [a, b] = [local, region].map((side) => side.view(Uint8Array, offset, 2 ** 26));
      return Buffer.compare(a, b) === 0;
    };
    const moves = [
      [local, () => remote.put(local).then(() => peer.flush())],
      [region, () => remote.get(local)],
      [local, () => Promise.all([peer.send(local), back.receive({ into: region })])],
    ];
    for (const [round, [source, move]] of moves.entries()) {
      for (const offset of slices) {
        const words = slice(source, offset).fill(round + 1);
        for (let i = 0; i < words.length; i += PAGE / 4) words[i] = (offset + 4 * i) / PAGE;
      }
      await move();
      t.true(slices.every(same), `move ${round}`);
    }
  });
}
