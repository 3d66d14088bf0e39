// What each memory kind is found to be capable of, and the protocols that follow from that.
import { constants } from 'node:os';
import { fakeEnv } from '../../native/test/fakes/aws.js';
import { onFakes, test } from '../../fabric/test/on-fakes.js';

const { EIO } = constants.errno;
const HOST = [
  [0, 'eager'],
  [8761, 'medium'],
  [65537, 'long-cts'],
  [1 << 20, 'long-read'],
];
const STAGED = HOST.slice(0, 3).map(([size, protocol]) => [size, `${protocol} staged`]);
const RUNTING = [
  [0, 'eager staged'],
  [8761, 'runting-read'],
];

async function everyPair({ open, pair, region, pattern, holds, assert, sendRoutes }) {
  const kinds = ['host', 'cuda', 'neuron', 'synapse'];
  // Before 2.5, libfabric finds Neuron memory only if the runtime has started.
  await (await open({ transports: 'tcp' })).allocate(8, { memory: 'neuron' }).free();
  const { near, far, peer, back } = await pair({ strict: true });
  const [ours, theirs] = [near, far].map((context) =>
    kinds.map((kind) => region(context, kind, 2 << 20)),
  );
  let seed = 0;
  for (const whole of theirs) {
    const remote = await peer.attach(whole.export());
    for (const [local, size] of ours.flatMap((each) =>
      [5, 8761, 1_100_003].map((size) => [each, size]),
    )) {
      const [from, to] = [local.subregion(3, size), whole.subregion(9, size)];
      const moves = {
        put: [from, to, () => Promise.all([remote.put(from, 9), peer.flush()])],
        get: [to, from, () => remote.get(from, 9)],
        send: [from, to, () => Promise.all([peer.send(from), back.receive({ into: to })])],
      };
      for (const [name, [source, target, move]] of Object.entries(moves)) {
        const bytes = pattern(seed++, size);
        await source.write(bytes);
        await move();
        await holds(target, bytes, `a ${name} of ${size} with ${local.memory} and ${whole.memory}`);
      }
    }
  }
  const { protocols } = near.stats().transports.efa;
  assert.equal(protocols.emulated, 0);
  return kinds.map((kind) => sendRoutes(peer, kind));
}

for (const [fabric, env] of Object.entries({
  'efa-direct': {},
  'efa, with NICs that cannot write': { FAKE_FABRIC_RDMA: 'read' },
  'libfabric 2.1, with NICs that cannot write': {
    FAKE_FABRIC_RDMA: 'read',
    FAKE_FABRIC_VERSION: '2.1',
  },
})) {
  test(`every pair of memory kinds moves directly, by its own protocols, on ${fabric}`, async (t) => {
    const { value, warnings } = await onFakes(env, everyPair);
    t.deepEqual(value, [
      HOST,
      RUNTING,
      RUNTING,
      [
        [0, 'eager staged'],
        [1, 'long-read'],
      ],
    ]);
    t.deepEqual(warnings, []);
  });
}

async function firstUse({ open, region, pattern, holds, sendRoutes, log }, kind, connectFirst) {
  const [near, far] = [await open({ transports: 'efa' }), await open({ transports: 'efa' })];
  let peer = connectFirst && (await near.connect(far.address));
  // What was foretold must give way to what is found.
  if (peer) peer.explain();
  const source = region(near, kind, 100_000);
  const trial = log()
    .filter((line) => line.includes(` ${kind} `))
    .map((line) => line.replace(/ efa_.*\d/, ''));
  peer ||= await near.connect(far.address);
  const target = far.allocate(100_000);
  await source.write(pattern(1, 100_000));
  await (await peer.attach(target.export())).put(source);
  await peer.flush();
  await holds(target, pattern(1, 100_000), 'the target');
  const { fallbacks, routes } = peer.explain();
  const { staged } = routes.find(({ operation, local }) => operation === 'put' && local === kind);
  return { trial, staged, sends: sendRoutes(peer, kind), reason: fallbacks[0]?.reason };
}

const [DMABUF, PLAIN, CLOSE] = ['register dmabuf', 'register plain', 'deregister'];
const failing = (FAKE_FABRIC_FAIL) => ({ FAKE_FABRIC_FAIL });

for (const [title, kind, env, trial, reason, connectFirst = true] of [
  ['CUDA registers by dma-buf', 'cuda', {}, [DMABUF, CLOSE]],
  [
    'CUDA falls back after any failure of a dma-buf',
    'cuda',
    failing(`dmabuf:${EIO}`),
    [DMABUF, PLAIN, CLOSE],
  ],
  ['libfabric 1.17 is given no dma-buf', 'cuda', { FAKE_FABRIC_VERSION: '1.17' }, [PLAIN, CLOSE]],
  [
    'CUDA that does not register is staged',
    'cuda',
    failing(`dmabuf:${EIO},plain:${EIO}`),
    [DMABUF, PLAIN],
    /Could not register/,
  ],
  [
    'CUDA that does not deregister is staged',
    'cuda',
    failing(`close:${EIO}`),
    [DMABUF, CLOSE],
    /Could not deregister/,
  ],
  [
    'CUDA that registers with a key that no NIC knows is staged',
    'cuda',
    { FAKE_FABRIC_P2P: '0' },
    [DMABUF, CLOSE],
    /no peer-to-peer path/,
  ],
  ['Neuron registers by its address', 'neuron', {}, [PLAIN, CLOSE]],
  [
    'Neuron that does not register is staged',
    'neuron',
    failing(`plain:${EIO}`),
    [PLAIN],
    /Could not register/,
  ],
  [
    'FI_HMEM_CUDA_USE_DMABUF=0 has CUDA register by its address',
    'cuda',
    { FI_HMEM_CUDA_USE_DMABUF: '0' },
    [PLAIN, CLOSE],
  ],
  [
    'a failed trial allocation makes a kind unusable',
    'neuron',
    { FAKE_NRT_TENSORS: '1' },
    [],
    /trial allocation failed/,
  ],
  [
    'Neuron is staged without RDMA read',
    'neuron',
    { FAKE_FABRIC_RDMA: 'none' },
    [],
    /no RDMA read/,
  ],
  [
    'on libfabric 2.4, Neuron allocated before the first peer is direct',
    'neuron',
    { FAKE_FABRIC_VERSION: '2.4' },
    [PLAIN, CLOSE],
    undefined,
    false,
  ],
  [
    'on libfabric 2.4, Neuron allocated after it is staged',
    'neuron',
    { FAKE_FABRIC_VERSION: '2.4' },
    [PLAIN],
    /before the first peer connects/,
  ],
]) {
  test(title, async (t) => {
    const { value, warnings } = await onFakes(env, firstUse, kind, connectFirst);
    t.like(value, { staged: !!reason });
    t.deepEqual([value.trial, value.sends], [trial, reason ? STAGED : RUNTING]);
    t.is(warnings.length, reason ? 1 : 0);
    for (const text of reason ? [value.reason, warnings[0]] : []) t.regex(text, reason);
  });
}

test('FI_HMEM_DISABLE_P2P stages device memory, with no trial and no warning', async (t) => {
  const { value, warnings } = await onFakes({ FI_HMEM_DISABLE_P2P: '1' }, firstUse, 'cuda', true);
  t.deepEqual([value, warnings], [{ trial: [], staged: true, sends: STAGED }, []]);
});

test("the setting p2p gives three different errors, and a kind's memory is refused each time", async (t) => {
  const env = {
    ...fakeEnv('fabric', 'cuda', 'neuron'),
    FAKE_FABRIC_P2P: '0',
    FAKE_FABRIC_RDMA: 'none',
  };
  const { value } = await onFakes(env, async ({ open, outcome }) => {
    const attempt = async (p2p, memory) => {
      const { code } = await outcome(async () => {
        const context = await open({ settings: { efa: { p2p } } });
        await outcome(() => context.allocate(8, { memory }));
        context.allocate(8, { memory });
      });
      return code;
    };
    return [
      await attempt('required', 'cuda'),
      await attempt('enabled', 'neuron'),
      await attempt('sometimes', 'cuda'),
      await attempt('preferred', 'cuda'),
      await attempt('disabled', 'cuda'),
    ];
  });
  t.deepEqual(value, ['HAWSER_UNSUPPORTED', 'HAWSER_NO_DEVICE', 'HAWSER_CONFIG', 'ok', 'ok']);
});

test('the four FI_EFA variables move the thresholds, and one that a kind ignores warns once by name', async (t) => {
  const env = {
    FI_EFA_RUNT_SIZE: '0',
    FI_EFA_INTER_MAX_MEDIUM_MESSAGE_SIZE: '20000',
    FI_EFA_INTER_MIN_READ_MESSAGE_SIZE: '30000',
    FI_EFA_INTER_MIN_READ_WRITE_SIZE: '40000',
  };
  const { value, warnings, log } = await onFakes(env, async ({ pair, region, sendRoutes }) => {
    const { near, far, peer } = await pair({ settings: { efa: { minReadWriteSize: '50k' } } });
    for (const context of [near, far])
      for (const kind of ['cuda', 'synapse']) region(context, kind, 8);
    return ['host', 'cuda', 'synapse'].map((kind) => sendRoutes(peer, kind));
  });
  t.deepEqual(value, [
    [
      [0, 'eager'],
      [8761, 'medium'],
      [20001, 'long-cts'],
      [30000, 'long-read'],
    ],
    [
      [0, 'eager staged'],
      [8761, 'long-cts staged'],
      [30000, 'long-read'],
    ],
    [
      [0, 'eager staged'],
      [1, 'long-read'],
    ],
  ]);
  t.true(log.includes('read-write 51200'));
  t.deepEqual(
    warnings.map((text) => /^(\w+) .* on (\w+) memory/.exec(text).slice(1).join(' ')),
    [
      'FI_EFA_INTER_MAX_MEDIUM_MESSAGE_SIZE cuda',
      ...Object.keys(env).map((name) => `${name} synapse`),
    ],
  );
});

test('Gaudi memory is refused where nothing could reach it', async (t) => {
  const attempts = async ({ open, region, outcome }) => {
    const context = await open();
    const switchedOff = await open({ settings: { efa: { disableP2p: true } } });
    return [
      await outcome(() => context.allocate(8, { memory: 'synapse' })),
      await outcome(() => context.wrap({ memory: 'synapse', address: 4096n, byteLength: 8 })),
      await outcome(() => region(switchedOff, 'synapse', 8)),
      await outcome(() => region(context, 'synapse', 8)),
    ].map(({ code }) => code.replace('HAWSER_', ''));
  };
  const { value } = await onFakes({ FAKE_FABRIC_RDMA: 'none' }, attempts);
  t.deepEqual(value, ['UNSUPPORTED', 'INVALID_ARGUMENT', 'UNSUPPORTED', 'NO_DEVICE']);
});
