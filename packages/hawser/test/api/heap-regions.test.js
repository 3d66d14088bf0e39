import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import test from 'ava';

test('without the addon, freeing a region amid a transfer spoils neither bytes nor peer', async (t) => {
  const script = fileURLToPath(new URL('heap-regions.js', import.meta.url));
  const { stdout } = await promisify(execFile)(process.execPath, ['--no-addons', script], {
    timeout: 60_000,
  });
  t.is(stdout, '16\n');
});
