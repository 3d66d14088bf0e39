// The wire between two network namespaces goes down amid traffic.
import { setTimeout as sleep } from 'node:timers/promises';
import ava from 'ava';
import { inside, ip, makeTwoHosts, obstacle } from '../../../../test/namespaces.js';
import { libraries, standIn } from '../../../fabric/test/libraries.js';
import { hire } from './actor.js';
import { firstSeed, full } from './effort.js';
import { subjects } from './subjects.js';

const KEEP_ALIVE = 1;
/** Ten probes a second apart follow the silence. The rest is for the verdict and a slow machine. */
const BOUND_MS = 1000 * (KEEP_ALIVE + 10 + 4);
const place = { host: '10.9.0.1', port: 7000 };

async function twoHosts(t, subject, seed) {
  const names = makeTwoHosts();
  const { env } = subject;
  const hosts = names.map((name) => hire(t, 'chaos-side', { env, prefix: inside(name) }));
  const both = (name, input) => Promise.all(hosts.map((host, i) => host.call(name, input?.(i))));
  await both('begin', (side) => ({ subject, seed, place: side === 0 && place }));
  async function start(round) {
    for (const side of [0, 1]) await hosts[side].call('start', { place, seed: round, side });
    await both('connected');
    await sleep((round * 7) % 30);
  }
  return { both, start, wire: (state) => ip(`-n ${names[seed % 2]} link set wire ${state}`) };
}

const tcp = { keepAlive: KEEP_ALIVE };
const cases = {
  tcp: { ...subjects.tcp, options: { settings: { tcp } } },
};
for (const { name, env, unavailable } of Object.values(libraries)) {
  cases[`efa on ${name}`] = {
    ...subjects['efa on the stand-in'],
    env,
    unavailable,
    options: { transports: 'efa', settings: { ...standIn('wire').settings, tcp } },
  };
}

for (const [name, subject] of Object.entries(cases)) {
  const reason = subject.unavailable || obstacle;
  const test = reason ? (title, body) => ava.skip(`${title} (${reason})`, body) : ava;
  for (let seed = firstSeed; seed < firstSeed + (full ? 3 : 1); seed++) {
    test(`${name}, seed ${seed}: a short outage costs time, and a long one the peer`, async (t) => {
      const { both, start, wire } = await twoHosts(t, subject, seed);
      for (let round = 0; round < (full ? 4 : 1); round++) {
        await start(100 * seed + round);
        wire('down');
        await sleep(50);
        wire('up');
        await both('finish');
        await both('close');
      }
      await start(100 * seed + 50);
      await both('lend');
      wire('down');
      const cutAt = Date.now();
      const delays = (await both('mourn')).map(({ closedAt }) => closedAt - cutAt);
      t.log(`noticed after ${delays.join(' and ')} ms`);
      t.true(Math.max(...delays) < BOUND_MS);
    });
  }
}
