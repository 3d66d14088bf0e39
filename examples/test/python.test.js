import test from 'ava';
import { hasGpu } from '../../packages/native/test/fakes/index.js';
import { hasPython, pythonRuns } from '../../python/tests/interpreter.js';
import { runExample } from './run-example.js';

const hasTorch = hasPython && pythonRuns('import numpy, safetensors, torch');
/** @param {boolean} possible */
const testIf = (possible) => (possible ? test : test.skip);

testIf(hasPython && pythonRuns('import numpy'))(
  'a Python worker answers batches of HTTP requests rightly (needs numpy)',
  async (t) => {
    const { status, stdout, stderr, leftBehind } = await runExample('python-worker/server.js');
    t.is(status, 0, stderr);
    t.regex(stdout, /^500 requests in \d+ batches, 0 wrong/);
    t.false(leftBehind);
  },
);

test('an example whose Python is missing says so, and ends', async (t) => {
  const { status, stderr } = await runExample('python-worker/server.js', [], { PYTHON: '/none' });
  t.is(status, 1);
  t.regex(stderr, /worker\.py failed: .*ENOENT/);
});

testIf(hasTorch)('two PyTorch processes share one copy of weights (needs PyTorch)', async (t) => {
  const args = ['--memory', hasGpu ? 'cuda:0' : 'host'];
  const { status, stdout, stderr, leftBehind } = await runExample('gpu-weights/main.js', args);
  t.is(status, 0, stderr);
  t.is(stdout.match(/: right$/gm)?.length, 6);
  t.is(stdout.match(/by cuda-ipc/g)?.length, hasGpu ? 2 : undefined);
  t.false(leftBehind);
});

testIf(hasTorch)(
  "two PyTorch processes restore each other's KV pages (needs PyTorch)",
  async (t) => {
    const args = ['--memory', hasGpu ? 'cuda:0' : 'host'];
    const { status, stdout, stderr, leftBehind } = await runExample('kv-store/main.js', args);
    t.is(status, 0, stderr);
    t.is(stdout.match(/: right$/gm)?.length, 6);
    t.regex(stdout, new RegExp(`${hasGpu ? 1536 : 0} MiB in place, and 0 MiB staged`));
    t.false(leftBehind);
  },
);
