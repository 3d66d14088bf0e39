// Programs for a process that has the CUDA driver, real or fake. Each gives what it saw.
import { PassThrough, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { open } from 'hawser';
import { calls, tensor } from 'hawser/calls';
import { pattern } from './routes.js';

const memory = 'cuda:0';
const SIZE = 3_000_000;

async function holds(region, expected) {
  const copy = Buffer.alloc(region.byteLength);
  await (region.read ? region.read(copy) : region.get(copy));
  return copy.equals(expected);
}

let context;

export async function serve(transports) {
  context = await open({ transports });
  const region = context.allocate(SIZE, { memory });
  await region.write(pattern(SIZE));
  context.publish('weights', region, { access: 'read-write' });
  void context.accept().then((peer) =>
    calls(peer, {
      async refill({ x }, { use }) {
        const saw = await holds(x.region, pattern(SIZE));
        await x.region.write(pattern(SIZE, 1));
        const y = use(context.allocate(SIZE, { memory }));
        await y.write(pattern(SIZE, 2));
        return { saw, memory: x.memory, inPlace: x.inPlace, x, y: tensor(y, 'uint8', [SIZE]) };
      },
    }),
  );
  return context.address;
}

export async function call({ address, transports }) {
  context = await open({ transports });
  const pool = context.pool(2 * SIZE + 256, { memory });
  await pool.acquire(1);
  const slot = await pool.acquire(SIZE);
  await slot.readFrom(Readable.from([pattern(251), pattern(SIZE - 251)]));
  const worker = calls(await context.connect(address));
  const { x, y, ...seen } = await worker.call('refill', { x: tensor(slot, 'uint8', [SIZE]) });
  const out = new PassThrough();
  const [written] = await Promise.all([buffer(out), slot.writeTo(out)]);
  await slot.free();
  await pool.acquire(2 * SIZE);
  return {
    ...seen,
    written: written.equals(pattern(SIZE, seen.inPlace ? 1 : 0)),
    results: [
      x.memory,
      y.memory,
      await holds(x.region, pattern(SIZE, 1)),
      await holds(y.region, pattern(SIZE, 2)),
    ],
  };
}

export async function useWindow(address) {
  context = await open();
  const remote = await (await context.connect(address)).attach({ name: 'weights' });
  const [window, target] = [remote.subregion(251, 1004), context.allocate(502, { memory })];
  await Promise.all([0, 251].map((at) => window.get(target.subregion(at, 251), 2 * at)));
  const outside = await window.get(target, 503).catch(({ code }) => code);
  const third = await open();
  const mapping = await window.map();
  const onward = await (await third.connect(context.address)).attach(mapping.export());
  return [await holds(target, pattern(502)), outside, await holds(onward, pattern(1004))];
}
