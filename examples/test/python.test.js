import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import test from 'ava';
import { hasGpu } from '../../packages/native/test/fakes/index.js';
import { hasPython, python, pythonRuns } from '../../python/tests/interpreter.js';
import { folder } from '../../test/folder.js';
import { runExample } from './run-example.js';

const run = promisify(execFile);
const PYTHONPATH = fileURLToPath(new URL('../../python/src', import.meta.url));
const env = { ...process.env, PYTHONPATH };
const hasTorch = hasPython && pythonRuns('import numpy, safetensors, torch');
/** @param {boolean} possible */
const testIf = (possible) => (possible ? test : test.skip);

testIf(hasPython && pythonRuns('import numpy'))(
  'a gateway answers rightly through a bad request, a hang-up and a crash (needs numpy)',
  async (t) => {
    const { status, stdout, stderr, leftBehind } = await runExample('python-worker/server.js');
    t.is(status, 0, stderr);
    t.regex(stdout, /^400 .*has 0 bytes, and this memory has 3/);
    t.regex(stdout, /^500 requests on 2 workers, 0 wrong/m);
    t.false(leftBehind);
  },
);

testIf(hasPython)('two processes map the tensors of a served file by name', async (t) => {
  const { status, stdout, stderr, leftBehind } = await runExample('weights-server/main.js');
  t.is(status, 0, stderr);
  t.is(stdout, '2 tensors mapped by name, 0 wrong.\n'.repeat(2));
  t.false(leftBehind);
});

testIf(hasPython && pythonRuns('import numpy'))(
  "the manual's Python worker runs (needs numpy)",
  async (t) => {
    const page = readFileSync(new URL('../../docs/calls.md', import.meta.url), 'utf8');
    const [, node, worker] = /```js\n([^]*?)```\s*```python\n([^]*?)```/.exec(page);
    const resolved = node.replace(/(?<=from ')hawser[^']*/g, (name) => import.meta.resolve(name));
    const options = { cwd: folder(t), env, timeout: 60_000 };
    const [{ stdout }] = await Promise.all([
      run(process.execPath, ['--input-type=module', '-e', resolved], options),
      run(python, ['-c', worker], options),
    ]);
    t.is(stdout, 'Float32Array(3) [ 2, 4, 6 ]\n');
  },
);

testIf(hasPython)("Node serves a Python process's memory to a peer over TCP", async (t) => {
  const { status, stdout, stderr, leftBehind } = await runExample('python-memory/main.js');
  t.is(status, 0, stderr);
  t.regex(stdout, /^The remote peer read 262144 bytes by tcp\.$/m);
  t.regex(stdout, /^Python hears that 65536 of 65536 squares were right\.$/m);
  t.false(leftBehind);
});

for (const [device, transport, possible, needs] of [
  ['cpu', 'shm', hasPython && pythonRuns('import numpy'), 'numpy'],
  ['cuda:0', 'cuda-ipc', hasGpu && hasTorch, 'PyTorch and a GPU'],
]) {
  testIf(possible)(
    `a prefill process hands over its cache on ${device} (needs ${needs})`,
    async (t) => {
      const script = fileURLToPath(new URL('../src/prefill-decode/decode.py', import.meta.url));
      const { stdout } = await run(python, [script, device], { env, timeout: 100_000 });
      t.is(stdout.match(new RegExp(`by ${transport}: right$`, 'gm'))?.length, 3);
    },
  );
}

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
