import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import test from 'ava';
import { folder } from '../api/pair.js';
import { hire } from './actor.js';
import { full } from './effort.js';
import { forSubjects } from './subjects.js';

test.serial('a short soak ends at its baseline', async (t) => {
  const script = fileURLToPath(new URL('soak.js', import.meta.url));
  const { code, stdout, stderr } = await promisify(execFile)(process.execPath, [script, '3']).catch(
    (failure) => failure,
  );
  t.is(code, undefined, stdout + stderr);
  t.regex(stdout, /server descriptors: \d+ -> \d+/);
});

// It counts time on a core, which a loaded machine does not lengthen.
async function idles(t, subject) {
  const place = { path: join(folder(t), 'socket') };
  const pair = [0, 1].map(() => hire(t, 'soak-side', subject));
  const both = (name, input, deadline) =>
    Promise.all(pair.map((actor, i) => actor.call(name, input?.(i), deadline)));
  await both('begin', (side) => ({ subject, seed: 0, place: side === 0 && place }));
  for (const side of [0, 1]) await pair[side].call('start', { place, seed: 1, side });
  await both('finish');
  await both('holdings');
  // About 8 s in, V8 may shrink each heap once, which alone is 1% of ten seconds.
  const span = full ? 30_000 : 1000;
  const [first, second] = await both('idle', () => span, span + 30_000);
  t.log(`${(100 * (first + second)).toFixed(3)}% of a core`);
  t.true(first + second < (full ? 0.01 : 0.05));
}

const names = ['shm', 'tcp', 'cuda-ipc on the fake driver', 'efa on the stand-in'];
forSubjects(
  test,
  'an idle pair with receives pending uses next to no CPU',
  idles,
  full ? names : ['shm'],
);
