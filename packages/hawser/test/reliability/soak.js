// node soak.js [seconds]: one context serves a run of peers on every transport that it has, some of
// which break off or die. It ends with status 1 unless both processes are back at their baseline.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Actor } from './actor.js';
import { firstSeed } from './effort.js';
import { subjects } from './subjects.js';

const seconds = Number(process.argv[2] ?? 600);
if (!(seconds > 0)) throw new Error('Give the length of the soak in seconds.');

/**
 * V8 and malloc keep some of what they have had, and TCP up to 4.5 MiB of spare buffers. What the
 * library opens must all come back.
 */
const SLACK = { mappings: 100, residentMiB: 48, heapMiB: 6 };
const DEATH_EVERY = 40;
/** So many peers fill the spare buffers. A soak of seconds never fills them. */
const WARM_UP_PEERS = seconds >= 60 ? 200 : 0;

// V8's young generation and malloc's spare memory grow by tens of MiB, at a pace that depends on the
// machine's load. That would look like a leak, so both are kept small.
process.env.NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ''} --max-semi-space-size=2`;
Object.assign(process.env, { MALLOC_ARENA_MAX: '1', MALLOC_MMAP_THRESHOLD_: '131072' });

const server = subjects['cuda-ipc on the fake driver'];
const clients = {
  mixed: server,
  shm: { ...server, options: { transports: 'shm' } },
  tcp: { ...server, options: { transports: 'tcp' } },
};

const folder = mkdtempSync(join(tmpdir(), 'hawser-'));
const place = { path: join(folder, 'socket') };
const hired = new Set();
let seed = firstSeed;
let steps = 0;

async function begin(subject, listens) {
  const actor = new Actor('soak-side', subject);
  hired.add(actor);
  await actor.call('begin', { subject, seed: 0, place: listens && place });
  return actor;
}

async function round(pair, ending) {
  const both = (name) => Promise.all(pair.map((actor) => actor.call(name)));
  seed++;
  for (const [side, actor] of pair.entries()) await actor.call('start', { place, seed, side });
  await both('connected');
  await sleep(seconds >= 60 ? 200 : 20);
  if (ending === 'death') pair.pop().stop();
  else await (ending === 'sever' ? pair[seed % 2].call('sever') : both('finish'));
  for (const each of await both(ending === 'close' ? 'close' : 'mourn')) steps += each.steps;
}

/** The client opens a new context for each round. */
async function soak(pair, duration, peers = 0) {
  const names = Object.keys(clients);
  const end = Date.now() + duration;
  for (let count = 0; count < Math.max(peers, 6) || Date.now() < end; count++) {
    if (count % DEATH_EVERY === 5) await round([pair[0], await begin(server)], 'death');
    await pair[1].call('begin', { subject: clients[names[count % names.length]], seed });
    await round(pair, count % 4 === 3 ? 'sever' : 'close');
  }
  await pair[1].call('begin', { subject: server, seed: 0 });
  return Promise.all(pair.map((actor) => actor.call('holdings')));
}

try {
  const pair = await Promise.all([begin(server, true), begin(server)]);
  // Pools, threads and compiled code come with first use, so the baseline follows a tenth of the run.
  const before = await soak(pair, 100 * seconds, WARM_UP_PEERS);
  const after = await soak(pair, 900 * seconds);
  console.log(`${seed - firstSeed} peers, ${steps} checked steps`);
  for (const [side, role] of ['server', 'client'].entries()) {
    for (const [name, baseline] of Object.entries(before[side])) {
      const leaks = after[side][name] > baseline + (SLACK[name] ?? 0);
      console.log(`${role} ${name}: ${baseline} -> ${after[side][name]}${leaks ? ' LEAK' : ''}`);
      if (leaks) process.exitCode = 1;
    }
  }
} finally {
  for (const actor of hired) actor.stop();
  rmSync(folder, { recursive: true });
}
