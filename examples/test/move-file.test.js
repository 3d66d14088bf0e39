import { createHash, randomBytes } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import test from 'ava';
import { fakeCudaEnv, hasGpu } from '../../packages/native/test/fakes/index.js';
import { runExample } from './run-example.js';

const SENDER = 'move-file/sender.js';
const folder = mkdtempSync(join(tmpdir(), 'move-file-'));
test.after.always(() => rmSync(folder, { recursive: true }));

function randomFile(name, size) {
  writeFileSync(join(folder, name), randomBytes(size));
  return join(folder, name);
}

const ragged = randomFile('ragged', (9 << 20) + 123);
const empty = randomFile('empty', 0);

const moves = test.macro(async (t, { file, args = [file], env, transport = 'shm' }) => {
  const { status, stdout, stderr, leftBehind } = await runExample(SENDER, args, env);
  const digest = createHash('sha256').update(readFileSync(file)).digest('hex');
  t.is(status, 0, stderr);
  t.deepEqual(stdout.match(/\b[\da-f]{64}\b/g), [digest, digest, digest]);
  t.regex(stdout, new RegExp(`^Transport +${transport},`, 'm'));
  t.is(stdout.match(/\d GB\/s/g)?.length, 2);
  t.false(leftBehind);
});

const refuses = test.macro(async (t, args, expected, line, env = {}) => {
  const { status, stderr, leftBehind } = await runExample(SENDER, args, env);
  t.is(status, expected);
  t.regex(stderr, line);
  t.regex(stderr, /^.+\n$/);
  t.false(leftBehind);
});

test.serial('moves the node executable by default', moves, { file: process.execPath, args: [] });
test.serial('moves a file that ends inside a page', moves, { file: ragged });
test.serial('moves an empty file', moves, { file: empty });
test.serial('finds a relative file where npm was called', moves, {
  file: ragged,
  args: ['ragged'],
  env: { INIT_CWD: folder },
});
test.serial('moves a file over TCP when told to', moves, {
  file: ragged,
  env: { HAWSER_TRANSPORTS: 'tcp' },
  transport: 'tcp',
});

const onCuda = { file: ragged, args: [ragged, '--memory', 'cuda'], transport: 'cuda-ipc' };
test.serial('moves a file on the fake driver', moves, { ...onCuda, env: fakeCudaEnv });
(hasGpu ? test.serial : test.serial.skip)('moves a file on a GPU', moves, onCuda);

test.serial('names a missing file', refuses, [join(folder, 'absent')], 1, /absent: no such file/);
test.serial('refuses a folder', refuses, [folder], 1, /is a folder/);
test.serial('refuses a file whose size is untrue', refuses, ['/proc/version'], 1, /does not hold/);
test.serial('shows the usage for a wrong flag', refuses, ['--fast'], 2, /'--fast'.*Usage/);
test.serial('shows the usage for an unknown memory', refuses, ['--memory', 'tape'], 2, /'tape'/);
test.serial('says that there is no GPU', refuses, [ragged, '--memory', 'cuda'], 1, /CUDA/, {
  CUDA_VISIBLE_DEVICES: '',
});

test.serial("exits with 1 when the receiver's digest differs", async (t) => {
  const spoil = `
    import { Hash } from 'node:crypto';
    if (process.argv[1].endsWith('receiver.js')) {
      const { update } = Hash.prototype;
      Hash.prototype.update = function (data) {
        if (data.length > 1e6) data[0] ^= 1;
        return update.call(this, data);
      };
    }`;
  const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(spoil)}` };
  const { status, stderr } = await runExample(SENDER, [ragged], env);
  t.is(status, 1);
  t.is(stderr, 'The digests differ.\n');
});
