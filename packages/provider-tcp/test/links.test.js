// Two hosts with two links between them.
import { setTimeout as sleep } from 'node:timers/promises';
import ava from 'ava';
import { Actor } from '../../../test/actor.js';
import { freeze } from '../../../test/freeze.js';
import {
  addLink,
  carriedBy,
  connectionsOf,
  inside,
  ip,
  makeTwoHosts,
  obstacle,
  reset,
} from '../../../test/namespaces.js';

const skip = (title, body) => ava.skip(`${title} (${obstacle})`, body);
// Most keep two processes busy. Those that only wait run together.
const [test, waiting] = obstacle ? [skip, skip] : [ava.serial, ava];
const MiB = 1 << 20;

async function connectHosts(
  t,
  { listener = {}, dialler = listener, links = 2, closing = false } = {},
) {
  const names = makeTwoHosts();
  if (links > 1) addLink(names, 'wire2', (n) => `10.9.1.${n}/24`);
  const hosts = names.map((name) => {
    const launch = { prefix: inside(name), env: { NODE_NO_WARNINGS: '1' } };
    return new Actor(new URL('agent-side.js', import.meta.url), launch).stopWith(t);
  });
  const [a, b] = hosts.map((host) => (step, input) => host.call(step, input, 60_000));
  await Promise.all([a('open', listener), b('open', dialler)]);
  await a('listen');
  await Promise.all([a('meet'), b('meet', { host: '10.9.0.1', port: 7000 })]);
  if (closing) await a('stopListening');
  const carried = (wire) => carriedBy(names[0], wire);
  return {
    hosts,
    names,
    a,
    b,
    carried,
    both: (step, input) => Promise.all([a(step, input), b(step, input)]),
    set: (wire, state) => ip(`-n ${names[0]} link set ${wire} ${state}`),
    /** Repeats a step until that has put 4 MiB on the wire. */
    async use(wire, step) {
      for (const before = carried(wire); carried(wire) < before + 4 * MiB;) await step();
    },
  };
}

test('puts and messages take both links, from either side', async (t) => {
  const { a, b, use } = await connectHosts(t);
  for (const [from, to] of [
    [a, b],
    [b, a],
  ]) {
    for (const wire of ['wire', 'wire2']) {
      await use(wire, () => from('put'));
      await use(wire, () => Promise.all([from('send'), to('receive')]));
    }
    await from('everything');
    t.deepEqual(await from('reports'), []);
  }
});

for (const side of ['listener', 'dialler']) {
  const only = (name) => ({ listener: {}, dialler: {}, [side]: { interfaces: name } });

  test(`the ${side}'s tcp.interfaces keeps transfers off another link`, async (t) => {
    const { both, carried } = await connectHosts(t, only('wire'));
    for (let i = 0; i < 10; i++) await both('put');
    t.true(carried('wire2') < 100_000);
  });

  test(`the ${side}'s tcp.interfaces takes transfers off the link that the two met by`, async (t) => {
    const { a, b, both, carried, use } = await connectHosts(t, only('wire2'));
    for (const host of [a, b]) await use('wire2', () => host('put'));
    const before = carried('wire');
    for (let i = 0; i < 5; i++) await both('put');
    t.true(carried('wire') - before < MiB);
  });
}

for (const closing of [false, true]) {
  const when = closing ? 'after its listener has closed' : 'even under strict';
  test(`a peer outlives each link in turn, and reports it, ${when}`, async (t) => {
    const { a, b, both, set, use } = await connectHosts(t, {
      closing,
      listener: { strict: !closing },
    });
    await both('startCounting');
    for (const [lost, other] of [
      ['wire', 'wire2'],
      ['wire2', 'wire'],
    ]) {
      await use(other, () => both('put'));
      set(lost, 'down');
      const start = Date.now();
      await both('put');
      t.log(`went on after ${Date.now() - start} ms`);
      set(lost, 'up');
      for (const host of [a, b]) await use(lost, () => host('put'));
    }
    await both('stopCounting');
    for (const reports of await both('reports', 2))
      t.regex(reports.join(), /10\.9\.0\.1 went down.*10\.9\.1\.1 went down/);
    await b('close');
    t.is(await a('closed'), undefined);
  });
}

for (const [name, listener] of [
  ['with threads', {}],
  ['under TLS', { tlsKey: 'a key for tests' }],
]) {
  test(`each atomic, put and message happens once through resets, ${name}`, async (t) => {
    const { names, both } = await connectHosts(t, { listener });
    await both('startCounting');
    let resets = 0;
    for (let round = 0; round < 30; round++) {
      const all = connectionsOf(names[round % 2]);
      resets += reset(names[round % 2], round % 3 === 0 ? '' : all[round % all.length]);
      await sleep(round % 3 === 0 ? 250 : 30);
    }
    t.log(`${resets} connections were reset`);
    for (const count of await both('stopCounting')) t.true(count > 0);
  });
}

for (const [victim, name] of ['listener', 'dialler'].entries()) {
  test(`the death of the ${name} is not taken for a reset, though it leaves bytes unread`, async (t) => {
    // With this, nothing but the death itself could end the peer before the test is given up.
    const { hosts, a, b } = await connectHosts(t, { listener: { keepAlive: 600 } });
    const survivor = [b, a][victim];
    await freeze(hosts[victim].child);
    const failing = t.throwsAsync(survivor('everything'), { message: /HAWSER_PEER_LOST/ });
    await survivor('pester');
    hosts[victim].child.kill('SIGKILL');
    t.is(await survivor('closed'), 'HAWSER_PEER_LOST');
    await failing;
  });
}

waiting('a cut of 13 s loses nothing', async (t) => {
  const { both, set } = await connectHosts(t, { links: 1 });
  // The silence before the cut must not count as part of it.
  await sleep(4000);
  set('wire', 'down');
  await both('startCounting');
  await sleep(13_000);
  set('wire', 'up');
  for (const count of await both('stopCounting')) t.true(count > 0);
  await both('put');
});

waiting('a peer is lost when both links stay down', async (t) => {
  const { both, set, use } = await connectHosts(t, { listener: { keepAlive: 1 } });
  await use('wire2', () => both('put'));
  for (const wire of ['wire', 'wire2']) set(wire, 'down');
  t.deepEqual(await both('closed'), ['HAWSER_PEER_LOST', 'HAWSER_PEER_LOST']);
});
