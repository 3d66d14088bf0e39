// Several GPUs, which only the fake driver has here.
import test from 'ava';
import { fakeCudaEnv as env } from '../../native/test/fakes/index.js';
import { wrapSlice } from './behaviour/libraries.js';
import { Actor, attach, exchange, MiB, onPair, share } from './rig/stage.js';

const seeing = (list, more) => ({ env: { CUDA_VISIBLE_DEVICES: list, ...more } });
const apart = { FAKE_CUDA_PEER_ACCESS: '0' };
const warnings = async (actor) => (await actor.run((me) => me.warnings)).join('\n');

test.serial(
  "one piece is mapped on the owner's GPU, whatever its number here, and pages on the local one",
  onPair(env, { importer: { ...seeing('1,0'), strict: true } }, async (t, owner, importer) => {
    await share(owner, importer, MiB, 'cuda:0');
    await exchange(t, owner, importer, { memory: 'cuda:0' });
    await exchange(t, owner, importer, { memory: 'host' });
    t.like(await importer.counters(), { mappings: 1, launches: 0 });
    const mapped = await importer.run(async (me) => {
      const region = await me.remote.map();
      await region.free();
      return region.memory;
    });
    t.is(mapped, 'cuda:1');
    await exchange(t, owner, importer, { memory: 'cuda:0', paged: true });
    await exchange(t, owner, importer, { memory: 'host', paged: true });
    t.like(await importer.counters(), { mappings: 2, launches: 4 });
    await owner.run((me) => me.region.free());
    await importer.run((me) => me.until(() => me.counters().mappings === 0));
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
      const { allocation } = me.context.wrap({ memory: 'cuda', address, byteLength: 9 }).place;
      const { descriptor, offset } = allocation.dmaBuf();
      descriptor.close();
      return { pciAddress: allocation.pciAddress, offset: offset % 4096 };
    });
    t.deepEqual(found, { pciAddress: '0000:20:1c.0', offset: 70_001 % 4096 });
    t.is(await actor.end(), '0');
  },
);
