import test from 'ava';
import { Actor } from './actor.js';
import { firstSeed, full } from './effort.js';
import { forSubjects, subjects } from './subjects.js';

const main = ['shm', 'tcp', 'cuda-ipc on the fake driver', 'the fake efa with Neuron memory'];
const names = full ? Object.keys(subjects) : main;
const actors = new Map();

/** Starting a process costs more than most of these do, so a subject keeps one while it is sound. */
async function run(subject, name, input) {
  const actor = actors.get(subject) ?? new Actor('runtime-programs', subject);
  actors.delete(subject);
  const result = await actor.call(name, { subject, ...input }, 100_000).catch((error) => {
    actor.stop();
    throw error;
  });
  actors.set(subject, actor);
  return result;
}

test.after.always(() => actors.forEach((actor) => actor.stop()));

const declare = (title, body, only = names) => forSubjects(test.serial, title, body, only);

declare('garbage is collected amid operations on what nothing else holds', (t, subject) =>
  t.notThrowsAsync(run(subject, 'collectUnderLoad', { rounds: full ? 20 : 2 })),
);

declare('buffers are transferred, shrunk and freed amid operations', async (t, subject) => {
  t.true((await run(subject, 'removeBuffers', { delays: full ? [0, 1, 2, 4, 9] : [0, 2] })) > 0);
});

// What a real libfabric opens for its sockets is its own affair.
declare(
  'a child process inherits no descriptor',
  async (t, subject) => t.deepEqual(await run(subject, 'inherited'), []),
  names.filter((name) => name !== 'efa on the stand-in'),
);

declare('workers exit, throw and are terminated amid traffic', (t, subject) => {
  const first = firstSeed + 100 * names.findIndex((name) => subjects[name] === subject);
  const seeds = Array.from({ length: full ? 12 : 3 }, (_, i) => first + i);
  return t.notThrowsAsync(run(subject, 'endWorkers', { seeds }));
});
