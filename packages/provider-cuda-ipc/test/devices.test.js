// Several GPUs, which only the fake driver has here.
import test from 'ava';
import { fakeCudaEnv as env } from '../../native/test/fakes/index.js';
import { wrapSlice } from './behaviour/libraries.js';
import { Actor, attach, exchange, logFile, MiB, onPair, share } from './rig/stage.js';

const seeing = (list, more) => ({ env: { CUDA_VISIBLE_DEVICES: list, ...more } });
const apart = { FAKE_CUDA_PEER_ACCESS: '0' };
const warnings = async (actor) => (await actor.run((me) => me.warnings)).join('\n');

const contextsIn = (log) => log.lines().filter((line) => line.startsWith('context'));

test.serial(
  "memory is mapped on the local buffer's GPU, and no context is made on the owner's",
  async (t) => {
    const log = logFile(t);
    const importing = { ...seeing('1,0', { FAKE_CUDA_LOG: log.path }), strict: true };
    await onPair(env, { importer: importing }, async (_, owner, importer) => {
      await share(owner, importer, MiB, 'cuda:0');
      for (const memory of ['cuda:0', 'host']) {
        for (const paged of [false, true]) await exchange(t, owner, importer, { memory, paged });
      }
      t.like(await importer.counters(), { mappings: 1, launches: 4 });
      t.deepEqual(contextsIn(log), ['context 1']);
      t.is(await importer.run(async (me) => (await me.remote.map()).memory), 'cuda:1');
    })(t);
  },
);

test.serial("with only host buffers, the one context is on the owner's GPU", async (t) => {
  const log = logFile(t);
  await onPair(
    env,
    { importer: { env: { FAKE_CUDA_LOG: log.path }, strict: true } },
    async (_, owner, importer) => {
      await share(owner, importer, MiB, 'cuda:1');
      await importer.run((me) => me.remote.put(Buffer.alloc(8)));
      await exchange(t, owner, importer, { memory: 'host', paged: true });
      t.deepEqual(contextsIn(log), ['context 1']);
    },
  )(t);
});

for (const sort of ['plain', 'vmm']) {
  const exclusive = { FAKE_CUDA_EXCLUSIVE: '0' };

  test.serial(
    `${sort} memory on a GPU that its owner has to itself is reached from ours`,
    onPair(env, { importer: { env: exclusive, strict: true } }, async (t, owner, importer) => {
      await importer.run((me) => void me.context.allocate(8, { memory: 'cuda:1' }));
      await attach(importer, await owner.run(wrapSlice, sort, 2 * MiB));
      for (const memory of ['cuda:1', 'host']) {
        for (const paged of [false, true]) await exchange(t, owner, importer, { memory, paged });
      }
    }),
  );

  for (const [title, memory, variables] of [
    ['we have no GPU open', 'host', exclusive],
    ['ours has no peer access', 'cuda:1', { ...exclusive, ...apart }],
  ]) {
    test.serial(
      `${sort} memory on a GPU that its owner has to itself is staged, if ${title}`,
      onPair(env, { importer: { env: variables } }, async (t, owner, importer) => {
        await attach(importer, await owner.run(wrapSlice, sort, 2 * MiB));
        await exchange(t, owner, importer, { memory, paged: true });
        t.is(await importer.run((me) => me.remote.transport), 'shm');
        t.regex(await warnings(importer), /DEVICE_UNAVAILABLE/);
      }),
    );
  }
}

for (const sort of ['vmm', 'pool']) {
  for (const [access, variables] of [
    ['with', {}],
    ['without', apart],
  ]) {
    test.serial(
      `one piece goes between ${sort} memory and another GPU, whoever owns it, ${access} peer access`,
      onPair({ ...env, ...variables }, {}, async (t, owner, importer) => {
        await attach(importer, await owner.run(wrapSlice, sort, 2 * MiB));
        await exchange(t, owner, importer, { memory: 'cuda:1' });
        await share(importer, owner, 2 * MiB - 4096, 'cuda:1');
        await owner.run(async (me) => {
          const { region, remote } = me;
          const other = await me.filled(region.byteLength, 5, 'cuda:1');
          await region.write(other);
          await remote.put(region);
          await region.write(Buffer.alloc(region.byteLength));
          await remote.get(region);
          await other.write(Buffer.alloc(region.byteLength));
          await region.read(other);
          me.assert((await me.contents(other)).equals(me.noise(region.byteLength, 5)));
        });
      }),
    );
  }
}

test.serial(
  'a put to another GPU does not wait behind one within ours',
  onPair(env, {}, async (t, owner, importer) => {
    const keys = await owner.run((me) =>
      ['cuda:0', 'cuda:1'].map((memory) => me.context.allocate(2 << 20, { memory }).export()),
    );
    const order = await importer.run(async (me, keys) => {
      const source = await me.filled(2 << 20, 1, 'cuda:0');
      const [near, far] = await Promise.all(keys.map((key) => me.peer.attach(key)));
      const order = [];
      process.env.FAKE_CUDA_DELAY_US = '2000000';
      const slow = near.put(source).then(() => order.push('near'));
      await me.until(() => me.counters().copies === 2);
      process.env.FAKE_CUDA_DELAY_US = '20';
      await far.put(source).then(() => order.push('far'));
      await slow;
      return order;
    }, keys);
    t.deepEqual(order, ['far', 'near']);
  }),
);

test.serial(
  'a GPU that is not visible here is reached by peer access',
  onPair(
    env,
    { owner: seeing('0'), importer: { ...seeing('1'), strict: true } },
    async (t, owner, importer) => {
      await share(owner, importer, MiB);
      await exchange(t, owner, importer);
      await exchange(t, owner, importer, { memory: 'host', paged: true });
      t.like(await importer.counters(), { mappings: 1 });
      await share(owner, importer, 8);
      await exchange(t, owner, importer);
    },
  ),
);

for (const [title, side, reason] of [
  ['neither visible nor a peer', seeing('1', apart), /PEER_ACCESS_UNSUPPORTED/],
  ['in a process that sees none', seeing(''), /CUDA_ERROR_NO_DEVICE/],
]) {
  test.serial(
    `a GPU that is ${title} is reached by staging, with the reason`,
    onPair(env, { importer: side }, async (t, owner, importer) => {
      await share(owner, importer, MiB);
      await exchange(t, owner, importer, { memory: 'host' });
      t.is(await importer.run((me) => me.remote.transport), 'shm');
      t.regex(await warnings(importer), reason);
    }),
  );
}

for (const sort of ['plain', 'vmm', 'pool']) {
  for (const [how, variables, launches] of [
    ['one launch', {}, 2],
    ['the copy engine, without peer access', apart, 0],
  ]) {
    test.serial(
      `pages go to ${sort} memory on another GPU by ${how}`,
      onPair(env, { importer: { env: variables } }, async (t, owner, importer) => {
        await attach(importer, await owner.run(wrapSlice, sort, 2 * MiB));
        await exchange(t, owner, importer, { memory: 'cuda:1', paged: true });
        t.like(await importer.counters(), { launches });
        t.regex(
          await warnings(importer),
          launches ? /^$/ : /^[^\n]*between cuda:1 and another GPU[^\n]*$/,
        );
      }),
    );
  }
}

test.serial('pages go between two GPUs of one process by one launch', async (t) => {
  const actor = new Actor(t, env);
  const counters = await actor.run(async (me) => {
    const other = await me.open();
    me.context = await me.open({ strict: true });
    const region = other.allocate(64, { memory: 'cuda:0' });
    const remote = await (await me.context.connect(other.address)).attach(region.export());
    const order = Uint32Array.of(1, 0);
    await remote.putPages(await me.filled(64, 1, 'cuda:1'), {
      pageBytes: 32,
      from: order,
      to: order,
    });
    me.assert.deepEqual(await me.contents(region), me.noise(64, 1));
    await other.close();
    return me.counters();
  });
  t.like(counters, { launches: 1 });
  t.is(await actor.end(), '0');
});

test.serial(
  'an allocation gives a NIC its place on the bus, and a dma-buf of whole pages',
  async (t) => {
    const actor = new Actor(t, env);
    const found = await actor.run(async (me) => {
      me.context = await me.open();
      const address = me.context.allocate(1 << 20, { memory: 'cuda:1' }).address + 70_001n;
      const region = me.context.wrap({ memory: 'cuda', address, byteLength: 9 });
      const { allocation } = region.constructor.localOf(region).place;
      const { descriptor, offset } = allocation.dmaBuf();
      descriptor.close();
      return { pciAddress: allocation.pciAddress, offset: offset % 4096 };
    });
    t.deepEqual(found, { pciAddress: '0000:20:1c.0', offset: 70_001 % 4096 });
    t.is(await actor.end(), '0');
  },
);
