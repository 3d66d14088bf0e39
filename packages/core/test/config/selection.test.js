import test from 'ava';
import { describeConfiguration } from '../../dist/reports.js';
import { allowed, builtIns, enter, load, refuses } from './sandbox.js';

for (const [transports, expected] of [
  [' SHM , Tcp ', ['shm', 'tcp']],
  [
    ['sm', 'cuda_ipc'],
    ['shm', 'cuda-ipc'],
  ],
  ['all', ['shm', 'cuda-ipc', 'tcp']],
  ['^ sm', ['cuda-ipc', 'tcp']],
  ['^shm,tcp', ['cuda-ipc']],
  [['^shm', '^tcp'], ['cuda-ipc']],
  ['^efa', ['shm', 'cuda-ipc', 'tcp']],
]) {
  test.serial(`transports ${JSON.stringify(transports)} allows ${expected}`, async (t) => {
    enter(t);
    t.deepEqual(allowed(await load({ transports })), expected);
  });
}

test.serial('a provider knows whether it was named, and what excluded it', async (t) => {
  enter(t, {}, { HAWSER_TRANSPORTS: 'TCP' });
  const [shm, , tcp] = (await load()).providers;
  t.like(shm, { named: false, excluded: "HAWSER_TRANSPORTS is 'tcp'" });
  t.like(tcp, { named: true, excluded: undefined });
  t.false((await load({ transports: '^tcp' })).providers.some(({ named }) => named));
});

test.serial('a list that cannot be honoured is refused', async (t) => {
  enter(t);
  await refuses(t, /'tpc', which is not installed\. Did you mean 'tcp'/, { transports: 'shm,tpc' });
  await refuses(t, /Did you mean 'cuda-ipc'/, { transports: 'cuda' });
  await refuses(t, /installed\. The choices are shm, cuda-ipc, tcp/, { transports: 'efa' });
  await refuses(t, /mixes two forms/, { transports: 'shm,^tcp' });
  await refuses(t, /names no transport/, { transports: '^' });
  await refuses(t, /names no transport/, { transports: [] });
});

test.serial('excluding an absent transport warns only if it looks misspelt', async (t) => {
  enter(t);
  const { warnings } = await describeConfiguration({ transports: '^efa,udp,tpc' }, builtIns);
  t.is(warnings.length, 1);
  t.regex(warnings[0], /'tpc'.*Did you mean 'tcp'/);
});

test.serial('rules keep their order, in the spelling that selection uses', async (t) => {
  const text = `rules:
    - when: { memory: CUDA, minSize: 64k, locality: Local, operation: PUT }
      prefer: [cuda_ipc, sm]
    - prefer: tcp, shm`;
  enter(t, { 'hawser.config.yaml': text });
  t.deepEqual((await load()).rules, [
    {
      when: { operation: 'put', memory: 'cuda', minSize: 65536, locality: 'local' },
      prefer: ['cuda-ipc', 'shm'],
    },
    { when: {}, prefer: ['tcp', 'shm'] },
  ]);
  const rules = [{ when: { maxSize: 8 }, prefer: ['shm'] }];
  t.deepEqual((await load({ rules })).rules, rules);
});

test.serial('a rule that could never work is refused', async (t) => {
  enter(t);
  const refusesRule = (message, rule) =>
    refuses(t, message, { rules: [{ prefer: 'tcp', ...rule }] });
  await refusesRule(/rules\[0\]\.when\.minSise .*mean 'minSize'/, { when: { minSise: 1 } });
  await refusesRule(/above maxSize/, { when: { minSize: 2, maxSize: 1 } });
  await refusesRule(/no device number/, { when: { memory: 'cuda:0' } });
  await refusesRule(/one of local, remote/, { when: { locality: 'near' } });
  await refusesRule(/at least one transport/, { prefer: undefined });
  await refusesRule(/cannot exclude/, { prefer: '^tcp' });
  await refusesRule(/Did you mean 'shm'/, { prefer: 'smh' });
});

test.serial('a shared file may mention a provider that this host lacks', async (t) => {
  const text = 'rules:\n- prefer: efa\n- prefer: [efa, tcp]\nsettings:\n  efa: { depth: 1 }';
  enter(t, { 'hawser.config.yaml': text });
  const { rules, warnings, ignored } = await describeConfiguration(undefined, builtIns);
  t.deepEqual(rules.value, [{ when: {}, prefer: ['tcp'] }]);
  t.deepEqual(warnings, []);
  t.deepEqual(ignored.map((line) => /:(\d): .*'efa'/.exec(line)[1]).sort(), ['2', '3', '5']);
});
