import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import test from 'ava';
import { measureLatency } from '../dist/cli/perf/measure.js';
import { readPlan } from '../dist/cli/perf/plan.js';
import { serve } from '../dist/cli/perf/target.js';
import { open } from '../dist/index.js';

const bin = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));

function perf(args) {
  return new Promise((resolve) => {
    const all = [bin, 'perf', '--time', '1', ...args.split(' ')];
    execFile(process.execPath, all, { env: {} }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
  });
}

test('every test is measured at every size, with its route', async (t) => {
  const { status, stdout, stderr } = await perf('--sizes 8,1m --pages 3 --json');
  t.is(status, 0, stderr);
  t.regex(stderr, /^10 of 10: pages 1 MiB$/m);
  const { results } = JSON.parse(stdout);
  t.deepEqual(
    results.map((each) => `${each.test} ${each.size} ${each.transport} ${each.protocol}`),
    [
      ...['put 8', 'put 1048576', 'get 8', 'get 1048576'].map((row) => `${row} shm direct`),
      'send 8 shm eager',
      'send 1048576 shm long-read',
      ...['atomic 4', 'atomic 8', 'pages 8', 'pages 1048576'].map((row) => `${row} shm direct`),
    ],
  );
  for (const { test: name, size, latency, rate, bandwidth } of results) {
    t.true(latency.median > 0 && latency.p99 >= latency.median && rate > 0);
    t.is(bandwidth, rate * size * (name === 'pages' ? 3 : 1));
  }
});

test('a client measures against a server, and gives a table and a chart', async (t) => {
  const folder = mkdtempSync(join(tmpdir(), 'hawser-perf-'));
  const server = spawn(process.execPath, [bin, 'perf', '--listen', '127.0.0.1:0', '--json']);
  t.teardown(() => (server.kill('SIGKILL'), rmSync(folder, { recursive: true })));
  const { address } = JSON.parse((await once(server.stdout, 'data'))[0]);
  const svg = join(folder, 'chart.svg');
  const args = `--connect ${address} --transports tcp --buffers -t put,send -s 4k:8k --svg ${svg}`;
  const { status, stdout, stderr } = await perf(args);
  t.is(status, 0, stderr);
  t.regex(stdout, /^put +4 KiB +tcp emulated( +[\d.,]+){4}\n.*\n.*\nsend +8 KiB +tcp eager /m);
  t.is(readFileSync(svg, 'utf8').match(/<circle cx="[\d.]+" cy="[\d.]+"/g).length, 8);
  server.kill('SIGTERM');
  t.deepEqual(await once(server, 'exit'), [0, null]);
});

test('bytes that differ at the other side fail the run', async (t) => {
  const context = await open();
  t.teardown(() => context.close());
  const spoiling = {
    allocate(...args) {
      const region = context.allocate(...args);
      const read = region.read.bind(region);
      region.read = (target, offset) => read(target, offset).then(() => void (target[0] ^= 1));
      return region;
    },
  };
  for (const name of ['put', 'get', 'send', 'pages']) {
    const run = perf(`--connect ${context.address} -t ${name} -s 64`);
    await serve(spoiling, await context.accept());
    t.like(await run, { status: 1, stdout: '' });
    t.regex((await run).stderr, /not those that were sent/);
  }
});

test("the other side's failure is told, and ends the run", async (t) => {
  const { status, stderr } = await perf('-t put -s 8 --remote-memory cheese');
  t.is(status, 1);
  t.regex(stderr, /^hawser: HAWSER_\w+: At the other side: .*cheese/);
});

test.serial('latency is the median and the 99th percentile, for each trip', async (t) => {
  let [clock, calls] = [0, 0];
  const { now } = performance;
  performance.now = () => clock;
  const trial = {
    trips: 2,
    complete: () => (clock += ++calls % 50 === 0 ? 9 : 1),
    renew: () => (calls = 0),
    verify: () => t.true(calls > 200),
  };
  const latency = await measureLatency(trial, 500).finally(() => (performance.now = now));
  t.deepEqual(latency, { median: 500, p99: 4500, samples: calls });
});

test('a range of sizes doubles, and keeps its end', (t) => {
  t.deepEqual(readPlan({ sizes: '1k:5k,8,2KiB' }).sizes, [8, 1024, 2048, 4096, 5120]);
});

test('wrong usage names the option', (t) => {
  for (const [values, message] of [
    [{ sizes: '0' }, /--sizes/],
    [{ sizes: '2k:1k' }, /--sizes/],
    [{ sizes: '8,' }, /--sizes/],
    [{ sizes: '1.5b' }, /--sizes/],
    [{ tests: 'putt' }, /'putt' is not a test/],
    [{ window: '0' }, /--window/],
    [{ listen: 'here' }, /--listen takes/],
    [{ listen: 'localhost:1', sizes: '8' }, /--sizes is for the client/],
    [{ buffers: true, memory: 'cuda' }, /--buffers/],
  ]) {
    t.throws(() => readPlan(values), { message });
  }
});

test('--listen takes a place as people write it', (t) => {
  for (const [listen, host] of [
    ['7000'],
    [':7000'],
    ['node1:7000 ', 'node1'],
    ['[::1]:7000', '[::1]'],
    [':::7000', '::'],
  ]) {
    t.deepEqual(readPlan({ listen }).listen, { host, port: 7000 });
  }
  t.throws(() => readPlan({ listen: 'fd00::1' }), { message: /\[IPv6\]:port/ });
});
