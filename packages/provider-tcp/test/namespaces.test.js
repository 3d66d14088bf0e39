import { execFileSync } from 'node:child_process';
import ava from 'ava';
import { Actor } from '../../../test/actor.js';
import { inside, ip, makeNamespace, makeTwoHosts, obstacle } from '../../../test/namespaces.js';

const test = obstacle ? (title, body) => ava.skip(`${title} (${obstacle})`, body) : ava;

/** Runs a context in a namespace, and gives the function that has it take a step. */
async function startHost(t, namespace, tcp) {
  const module = new URL('remote-host.js', import.meta.url);
  const host = new Actor(module, { prefix: inside(namespace) }).stopWith(t);
  const take = (step, input) => host.call(step, input, 100_000);
  await take('open', tcp);
  return take;
}

/** Two connected hosts. */
async function connectHosts(t, { tcp = {}, subnet } = {}) {
  const names = makeTwoHosts(subnet);
  const owner = await startHost(t, names[0], { ...tcp, port: 0 });
  const user = await startHost(t, names[1], tcp);
  const offer = await owner('offer');
  await Promise.all([owner('accept'), user('attach', offer)]);
  return { owner, user, cut: () => ip(`-n ${names[0]} link set wire down`) };
}

for (const [name, options] of [
  ['IPv4', {}],
  ['IPv6', { subnet: (n) => `fd09::${n}/64 nodad` }],
  ['TLS', { tcp: { tlsKey: 'a key for tests' } }],
]) {
  test(`two hosts move data over ${name}, and part without an error`, async (t) => {
    const { owner, user } = await connectHosts(t, options);
    t.is(await user('put'), await owner('hash'));
    await user('close');
    t.is(await owner('closed'), undefined);
  });
}

test('both sides of an idle link find that it has gone down', async (t) => {
  const { owner, user, cut } = await connectHosts(t, { tcp: { keepAlive: 1 } });
  cut();
  t.deepEqual(await Promise.all([owner('closed'), user('closed')]), [
    'HAWSER_PEER_LOST',
    'HAWSER_PEER_LOST',
  ]);
});

for (const [name, options] of [
  ['plain', {}],
  ['under TLS', { tlsKey: 'a key for tests' }],
  ['with the control link alone', { transports: '^tcp' }],
]) {
  test(`a link that goes down under unacknowledged data is found too, ${name}`, async (t) => {
    const { owner, user, cut } = await connectHosts(t, { tcp: { keepAlive: 1, ...options } });
    const fresh = await owner('offer');
    cut();
    t.deepEqual(await user('putAndAttach', fresh), ['HAWSER_PEER_LOST', 'HAWSER_PEER_LOST']);
  });
}

test('a peer that is busy for longer than the probes take is not lost', async (t) => {
  const { owner, user } = await connectHosts(t, { tcp: { keepAlive: 1 } });
  const [, sent] = await Promise.all([owner('block', 13_000), user('put')]);
  t.is(await owner('hash'), sent);
});

test('a wildcard listener advertises neither a bridge nor an interface that is down', (t) => {
  const name = makeNamespace();
  for (const line of [
    'link add wire type veth peer name port',
    'link add idle type veth peer name other',
    'link add switch type bridge',
    'link set port master switch up',
    'link set switch up',
    'link set wire up',
    'address add 10.9.0.1/24 dev wire',
    'address add 10.9.1.1/24 dev switch',
    'address add 10.9.2.1/24 dev idle',
  ]) {
    ip(`-n ${name} ${line}`);
  }
  const script = `
    import { eventually, start } from '${new URL('rig.js', import.meta.url)}';
    import { networkInterfaces } from 'node:os';
    await eventually(() => networkInterfaces().switch && networkInterfaces().wire);
    const server = await start().network.listen({ port: 0 }, () => {});
    console.log(server.hosts.join());
    server.close();`;
  const node = [process.execPath, '--input-type=module', '--eval', script];
  t.is(execFileSync('ip', ['netns', 'exec', name, ...node]).toString(), '10.9.0.1\n');
});
