import test from 'ava';
import { hire } from './actor.js';
import { firstSeed, full } from './effort.js';
import { forSubjects } from './subjects.js';

const BATCHES = full ? 10 : 1;
const RUNS = 8;

forSubjects(test.serial, 'random calls among three contexts match a model', async (t, subject) => {
  const actor = hire(t, 'model', subject);
  let commands = 0;
  for (let seed = firstSeed; seed < firstSeed + BATCHES; seed++) {
    commands += await actor.call('check', { subject, seed, runs: RUNS }, 100_000);
  }
  t.log(`${BATCHES * RUNS} sequences, ${commands} calls`);
  t.true(commands > 0);
});
