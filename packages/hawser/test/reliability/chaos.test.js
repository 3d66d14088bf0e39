import { join } from 'node:path';
import test from 'ava';
import { folder } from '../api/pair.js';
import { Chaos } from './chaos.js';
import { firstSeed, full } from './effort.js';
import { forSubjects, subjects } from './subjects.js';

// Fifteen rounds in a row meet every kind of fault.
const ROUNDS = full ? 60 : 15;
const names = full
  ? undefined
  : ['shm', 'tcp', 'cuda-ipc on the fake driver', 'efa on the stand-in'];

const rounds = (start) => async (t, subject) => {
  const chaos = new Chaos(subject, { path: join(folder(t), 'socket') });
  t.teardown(() => chaos.stop());
  const first = start + 1000 * Object.values(subjects).indexOf(subject);
  for (let seed = first; seed < first + ROUNDS; seed++) await chaos.round(seed);
  t.log(JSON.stringify(chaos.summary));
  t.true(chaos.summary.steps > ROUNDS);
};

for (let start = firstSeed; start < firstSeed + (full ? 2 : 1) * ROUNDS; start += ROUNDS) {
  const title = `peers fail at random moments, and no byte is wrong, from seed ${start}`;
  forSubjects(test.serial, title, rounds(start), names);
}
