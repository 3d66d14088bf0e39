import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import test from 'ava';
import { calls } from './arguments/calls.js';
import { native } from './arguments/stage.js';
import { fakeEnv } from './fakes/aws.js';

const fuzz = fileURLToPath(new URL('arguments/fuzz.js', import.meta.url));
const env = { ...process.env, ...fakeEnv('fabric', 'cuda', 'neuron', 'synapse') };
const groups = ['cuda', 'nvtx', 'neuron', 'synapse', 'fabric', 'tcp'];
const groupOf = (name) => groups.find((group) => name.startsWith(group)) ?? 'general';

test('every function has a call to spoil, but those that would look for a PMIx server', (t) => {
  const names = Object.keys(native).filter((name) => !name.startsWith('pmix'));
  t.deepEqual(Object.keys(calls).sort(), names.sort());
});

test('PMIx calls refuse arguments of the wrong type before they load anything', (t) => {
  for (const name of ['pmixPublish', 'pmixLookUp']) {
    for (const junk of [undefined, null, -1, {}, 1n]) {
      t.throws(() => native[name](junk, junk), { message: /expected/ });
    }
  }
});

for (const group of new Set(Object.keys(calls).map(groupOf))) {
  test(`no wrong argument to the ${group} functions ends the process`, async (t) => {
    const names = Object.keys(calls).filter((name) => groupOf(name) === group);
    const args = ['--expose-gc', fuzz, ...names];
    const { stdout, stderr, code, signal } = await promisify(execFile)(process.execPath, args, {
      env,
      maxBuffer: Infinity,
      timeout: 100_000,
    }).catch((error) => error);
    const last = stdout.trimEnd().split('\n').at(-1);
    t.log(`${parseInt(last)} calls`);
    t.is(signal ?? code, undefined, `After call ${last}: ${stderr}`);
  });
}
