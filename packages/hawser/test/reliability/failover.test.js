// Links go down and connections are reset between two network namespaces, amid every kind of operation.
import { setTimeout as sleep } from 'node:timers/promises';
import ava from 'ava';
import {
  addLink,
  connectionsOf,
  inside,
  ip,
  makeTwoHosts,
  obstacle,
  reset,
  untilRunning,
} from '../../../../test/namespaces.js';
import { fakeCudaEnv } from '../../../native/test/fakes/index.js';
import { hire } from './actor.js';
import { firstSeed, full } from './effort.js';
import { dice } from './pattern.js';
import { subjects } from './subjects.js';

const test = obstacle ? (title, body) => ava.skip(`${title} (${obstacle})`, body) : ava;
const WIRES = ['wire', 'wire2'];
const place = { host: '10.9.0.1', port: 7000 };

const withSettings = (tcp) => ({
  ...subjects.tcp,
  options: { transports: 'tcp', settings: { tcp } },
});
const cases = {
  'three threads': withSettings({ threads: 3 }),
  'the fake GPU': {
    ...subjects.tcp,
    options: { settings: { tcp: { threads: 2 } } },
    device: 'cuda:0',
    env: fakeCudaEnv,
  },
  TLS: withSettings({ tlsKey: 'a key for tests' }),
  'no addon': subjects['tcp without the addon'],
};

/** Each leaves the hosts a way to each other. */
const faults = {
  async 'resets of single connections'({ names, roll }) {
    let count = 0;
    for (let i = 0; i < 12; i++) {
      const name = names[roll(2)];
      const all = connectionsOf(name);
      if (all.length > 0) count += reset(name, all[roll(all.length)]);
      await sleep(roll(60));
    }
    return count;
  },
  async 'resets of all connections'({ names, roll }) {
    let count = 0;
    for (let i = 0; i < 4; i++) {
      count += reset(names[roll(2)]);
      await sleep(roll(400));
    }
    return count;
  },
  'resets that only one side sees'({ names, roll, wire }) {
    const name = names[roll(2)];
    for (const index of [0, 1]) wire(index, 'down');
    const count = reset(name);
    for (const index of [0, 1]) wire(index, 'up');
    return count;
  },
  'the loss of the first link'({ wire }) {
    wire(0, 'down');
    return 1;
  },
  async 'the loss of each link in turn'({ wire, roll, both }) {
    wire(1, 'down');
    await both('headway');
    wire(1, 'up');
    await sleep(roll(300));
    wire(0, 'down');
    return 1;
  },
};

async function meetEachFault(t, name, seed) {
  const given = cases[name];
  const subject = { ...given, everything: true, env: { ...given.env, NODE_NO_WARNINGS: '1' } };
  const names = makeTwoHosts();
  addLink(names, WIRES[1], (n) => `10.9.1.${n}/24`);
  const hosts = names.map((each) =>
    hire(t, 'chaos-side', { env: subject.env, prefix: inside(each) }),
  );
  const both = (call, input) =>
    Promise.all(hosts.map((host, i) => host.call(call, input?.(i), 60_000)));
  const roll = dice(seed);
  const wire = (index, state) => ip(`-n ${names[seed % 2]} link set ${WIRES[index]} ${state}`);
  await both('begin', (side) => ({ subject, seed, place: side === 0 && { port: place.port } }));

  for (const [round, [fault, cause]] of Object.entries(faults).entries()) {
    // Without the addon, it takes 11 s to find that a link is down.
    if (!full && name === 'no addon' && fault.includes('in turn')) continue;
    // Peers use only the links that they find as they meet.
    for (const each of WIRES) untilRunning(names, each);
    // A link that has just come up may refuse calls for a second.
    const terms = { place, seed: 100 * seed + round, wait: true };
    for (const side of [0, 1]) await hosts[side].call('start', { ...terms, side });
    await both('connected');
    await both('headway');
    while (!connectionsOf(names[1]).some((each) => each.includes('10.9.1.1'))) await sleep(5);
    const count = await cause({ names, roll, wire, both });
    const start = Date.now();
    await both('headway');
    t.log(
      `${fault}: ${count > 0 ? `went on after ${Date.now() - start} ms` : 'this kernel resets nothing'}`,
    );
    await both('finish');
    await t.notThrowsAsync(both('close'));
    wire(0, 'up');
  }
  for (const host of hosts) host.stop();
}

// The cases run side by side, and each one's seeds in turn, since a seed keeps two processes busy.
for (const name of Object.keys(cases)) {
  test(`${name}: a peer goes on through resets and lost links, and no byte is wrong`, async (t) => {
    for (let seed = firstSeed; seed < firstSeed + (full ? 10 : 1); seed++) {
      t.log(`seed ${seed}`);
      await meetEachFault(t, name, seed);
    }
  });
}
