import { readFileSync } from 'node:fs';
import test from 'ava';
import { opened, pair } from '../api/pair.js';
import { start } from '../api/program.js';

const files = Number(/open files +(\d+)/.exec(readFileSync('/proc/self/limits', 'utf8'))[1]);
const roomy = files >= 12_000 ? test.serial : test.serial.skip;
const wordOf = (region) => region.view(Uint32Array)[0];

for (const transports of ['shm', 'tcp']) {
  roomy(`${transports}: a context holds 10,000 regions (needs 12,000 descriptors)`, async (t) => {
    const { owner, peer } = await pair(t, { transports });
    const regions = Array.from({ length: 10_000 }, () => owner.allocate(4));
    const keys = regions.map((region) => region.export());
    // An attachment takes a descriptor too, and here both sides share one table.
    const atOnce = transports === 'shm' ? 500 : keys.length;
    for (let first = 0; first < keys.length; first += atOnce) {
      const some = keys.slice(first, first + atOnce);
      const remotes = await Promise.all(some.map((key) => peer.attach(key)));
      await Promise.all(remotes.map((remote, i) => remote.put(Uint32Array.of(first + i + 1))));
      await Promise.all(remotes.map((remote) => remote.detach()));
    }
    await peer.flush();
    t.true(regions.every((region, i) => wordOf(region) === i + 1));
    await Promise.all(regions.map((region) => region.free()));
  });

  roomy(`${transports}: 256 peers use one context at once`, async (t) => {
    const hub = await opened(t, { transports });
    const region = hub.allocate(4);
    const key = region.export();
    const numbers = Array.from({ length: 256 }, (_, i) => i);
    const spokes = numbers.map(async (number) => {
      const context = await opened(t, { transports });
      const peer = await context.connect(hub.address, { name: String(number) });
      const ticket = await (await peer.attach(key)).fetchAdd(0, 1);
      await peer.send(Buffer.from(String(number)));
      return { ticket, echo: Number((await peer.receive()).data) };
    });
    for (let served = 0; served < numbers.length; served++) {
      const { peer, data } = await hub.receive();
      t.is(data.toString(), peer.name);
      await peer.send(data);
    }
    const results = await Promise.all(spokes);
    t.is(hub.stats().peers, 256);
    t.deepEqual(
      results.map(({ echo }) => echo),
      numbers,
    );
    t.deepEqual(
      results.map(({ ticket }) => ticket).sort((a, b) => a - b),
      numbers,
    );
  });
}

async function connectMany(open) {
  const { GCProfiler } = await import('node:v8');
  const [hub, spoke] = [await open({ transports: 'shm' }), await open({ transports: 'shm' })];
  const profiler = new GCProfiler();
  profiler.start();
  for (let i = 0; i < 256; i++) await spoke.connect(hub.address);
  const full = profiler.stop().statistics.filter(({ gcType }) => gcType === 'MarkSweepCompact');
  console.log(JSON.stringify(full.length));
  process.exit();
}

// One for every 64 MiB of views would be 16 for the rings, and 32 for the boards.
roomy('256 peers cost only a few collections of the whole heap', async (t) => {
  const { stdout } = await start(t, connectMany).ended;
  t.log(stdout);
  t.true(Number.parseInt(stdout) < 10);
});
