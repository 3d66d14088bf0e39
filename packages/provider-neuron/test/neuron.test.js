// On the fake runtime. The conformance suite covers Neuron memory over EFA.
import { randomUUID } from 'node:crypto';
import test from 'ava';
import { fakeEnv } from '../../native/test/fakes/aws.js';
import { play } from '../../fabric/test/scenario.js';
import { shareOf } from '../dist/share.js';

const onFake = (env, body, ...args) =>
  play({ env: { ...fakeEnv('neuron'), ...env } }, body, ...args);
const claims = (log) => log.filter((line) => line.startsWith('cores'));

test('ranks get equal runs of the visible cores', (t) => {
  t.deepEqual(
    [0, 1, 2].map((rank) => shareOf(undefined, 32, rank, 3)),
    ['0-9', '10-19', '20-29'],
  );
  t.deepEqual(
    [0, 1].map((rank) => shareOf('6-7', 2, rank, 2)),
    ['6', '7'],
  );
  t.throws(() => shareOf(undefined, 2, 0, 3), { code: 'HAWSER_NO_RESOURCE' });
  t.throws(() => shareOf(undefined, 4, 2, 2), { code: 'HAWSER_CONFIG' });
});

test.serial('listing devices and asking for one that is not there claim no core', async (t) => {
  const { value, log } = await onFake(
    { NEURON_RT_VISIBLE_CORES: '1-2' },
    async ({ open, outcome, hawser }) => {
      const { execFileSync } = await import('node:child_process');
      const cli = (await import('node:url')).fileURLToPath(new URL('cli/main.js', hawser));
      const context = await open();
      const listed = execFileSync(process.execPath, [cli, 'info'])
        .toString()
        .match(/neuron:\d/g);
      return {
        listed,
        code: (await outcome(() => context.allocate(8, { memory: 'neuron:2' }))).code,
      };
    },
  );
  t.deepEqual(value, { listed: ['neuron:0', 'neuron:1'], code: 'HAWSER_NO_DEVICE' });
  t.true(log.includes('nrt_get_visible_vnc_count'));
  t.false(log.includes('nrt_init'));
});

/** Claims cores, and while it holds them has a second process try with more variables. */
async function twoProcesses({ open, hawser }, second) {
  const { execFileSync } = await import('node:child_process');
  const env = { ...process.env, ...second };
  for (const context of [await open(), await open()]) context.allocate(8, { memory: 'neuron' });
  const script = `const context = await (await import(${JSON.stringify(hawser)})).open();
    try { context.allocate(8, { memory: 'neuron' }); } catch ({ code, message }) { console.log(code, message); }`;
  return execFileSync(process.execPath, ['--input-type=module', '-e', script], { env }).toString();
}

for (const [title, first, second, expected, refusal = /^$/] of [
  [
    'a second process is told that the cores are taken',
    {},
    {},
    ['cores 0+4'],
    /^HAWSER_NO_RESOURCE .*NEURON_RT_VISIBLE_CORES/,
  ],
  [
    "a launcher's ranks divide the cores",
    { MPI_LOCALRANKID: '1', MPI_LOCALNRANKS: '2' },
    { MPI_LOCALRANKID: '0' },
    ['cores 2+2', 'cores 0+2'],
  ],
  [
    'cores that were chosen for a rank are left as they are',
    { LOCAL_RANK: '1', LOCAL_WORLD_SIZE: '2', NEURON_RT_VISIBLE_CORES: '0-2' },
    { NEURON_RT_VISIBLE_CORES: '3' },
    ['cores 0+3', 'cores 3+1'],
  ],
  [
    'chosen cores are divided on request',
    {
      LOCAL_RANK: '0',
      LOCAL_WORLD_SIZE: '2',
      NEURON_RT_VISIBLE_CORES: '2-3',
      HAWSER_NEURON_DIVIDE_CORES: 'always',
    },
    { LOCAL_RANK: '1' },
    ['cores 2+1', 'cores 3+1'],
  ],
]) {
  test.serial(title, async (t) => {
    const { value, log } = await onFake(
      { FAKE_NRT_HOST: randomUUID(), ...first },
      twoProcesses,
      second,
    );
    t.deepEqual(claims(log), expected);
    t.regex(value, refusal);
  });
}

test.serial(
  'contexts of one process copy between tensors, through the host only across cores',
  async (t) => {
    const { value, log } = await onFake({}, async ({ pair, pattern, holds, log }) => {
      const SIZE = 2_500_000;
      const { near, far, peer } = await pair({ transports: 'shm,neuron', strict: true });
      const target = far.allocate(SIZE + 5, { memory: 'neuron:1' });
      await holds(target, Buffer.alloc(SIZE + 5), 'new memory');
      const part = target.subregion(5, SIZE);
      const remote = await peer.attach(part.export());
      const calls = [];
      for (const memory of ['neuron:1', 'neuron:2']) {
        const source = near.allocate(SIZE, { memory });
        await source.write(pattern(memory, SIZE));
        const before = log().length - 1;
        await remote.put(source);
        calls.push([...new Set(log().slice(before, -1))]);
        await holds(part, pattern(memory, SIZE), 'the target');
        await source.free();
      }
      const mapped = await remote.map();
      await mapped.write(pattern(3, SIZE));
      await holds(
        near.wrap({ memory: 'neuron', address: target.address + 5n, byteLength: SIZE }),
        pattern(3, SIZE),
        'a slice',
      );
      await mapped.free();
      return { transport: remote.transport, calls };
    });
    t.deepEqual(value, {
      transport: 'neuron',
      calls: [['nrt_tensor_copy'], ['nrt_tensor_read', 'nrt_tensor_write']],
    });
    const count = (pattern) => log.filter((line) => pattern.test(line)).length;
    t.is(count(/^nrt_tensor_free/), count(/^nrt_tensor_allocate/));
  },
);

test.serial('over shm and tcp, Neuron memory is staged, and explain says so', async (t) => {
  const { value } = await onFake({}, async ({ pair, pattern, holds }) => {
    const SIZE = 2_500_000;
    const routes = [];
    for (const transports of ['shm', 'tcp']) {
      const { near, far, peer, back } = await pair({ transports });
      const [ours, theirs] = [near, far].map((side) => side.allocate(SIZE, { memory: 'neuron' }));
      const remote = await peer.attach(theirs.export());
      await ours.write(pattern(1, SIZE));
      await Promise.all([remote.put(ours), peer.flush()]);
      await holds(theirs, pattern(1, SIZE), 'the target of a put');
      await theirs.write(pattern(2, SIZE));
      await Promise.all([back.send(theirs), peer.receive({ into: ours })]);
      await holds(ours, pattern(2, SIZE), 'the target of a message');
      const { transport, staged } = peer.explain().regions[0].routes[0];
      routes.push([transport, staged]);
    }
    return routes;
  });
  t.deepEqual(value, [
    ['shm', true],
    ['tcp', true],
  ]);
});

test.serial("bad requests and the runtime's failures have their own codes", async (t) => {
  const { value } = await onFake(
    { FAKE_NRT_FAIL: 'nrt_tensor_read:6' },
    async ({ open, outcome }) => {
      const context = await open();
      const region = context.allocate(64, { memory: 'neuron:1' });
      const wrap = (memory, address, byteLength) =>
        outcome(() => context.wrap({ memory, address, byteLength }));
      return [
        await outcome(() => context.allocate(2 ** 40, { memory: 'neuron' })),
        await wrap('neuron', 4096n, 8),
        await wrap('neuron:0', region.address, 8),
        await wrap('neuron', region.address + 60n, 8),
        await outcome(() => region.read(Buffer.alloc(8))),
        await outcome(() => region.write(Buffer.alloc(8))),
        await outcome(() => context.allocate(0, { memory: 'neuron' })),
      ].map(({ code }) => code.replace('HAWSER_', ''));
    },
  );
  t.deepEqual(value, [
    'NO_RESOURCE',
    'INVALID_ARGUMENT',
    'INVALID_ARGUMENT',
    'OUT_OF_RANGE',
    'NO_DEVICE',
    'ok',
    'ok',
  ]);
});
