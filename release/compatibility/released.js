// The parts of the last release that the compatibility tests need. They are kept as an archive, since a
// checkout may have no history. `git archive --format=tar COMMIT PATHS | gzip -9n` makes it.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const COMMIT = '0fca44e';

export const PATHS = [
  'docs/configuration.md',
  'examples/provider-unix',
  'packages/hawser/config.schema.json',
  'python',
  'release/api',
];

export const archive = fileURLToPath(new URL(`${COMMIT}.tar.gz`, import.meta.url));

/** Gives a new folder that holds those parts, where both ways of importing Hawser find today's build. */
export function unpackReleased() {
  const folder = mkdtempSync(join(tmpdir(), 'hawser-released-'));
  const hawser = fileURLToPath(new URL('../../packages/hawser', import.meta.url));
  execFileSync('tar', ['-xzf', archive, '-C', folder]);
  symlinkSync(join(hawser, 'dist'), join(folder, 'packages/hawser/dist'));
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(hawser, join(folder, 'node_modules/hawser'));
  return folder;
}
