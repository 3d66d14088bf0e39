import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { HawserError, toHawserError } from '@hawser/core/provider';

const root = fileURLToPath(new URL('..', import.meta.url));

function compile(folder: string): void {
  const cmakeJs = createRequire(import.meta.url).resolve('cmake-js/bin/cmake-js');
  const args = [cmakeJs, 'build', '--out', folder, '--parallel', String(availableParallelism())];
  // The compiler's output goes to standard error, as all progress does.
  const { status, error } = spawnSync(process.execPath, args, { cwd: root, stdio: [0, 2, 2] });
  if (status === 0) return;
  const message =
    'The addon did not build. It needs Linux, a C++17 compiler, cmake, and make or ninja.';
  throw new HawserError('HAWSER_UNSUPPORTED', message, { cause: error });
}

/** Compiles the addon for this host, and gives its path. A failure leaves the old one in place. */
export function rebuildAddon(): string {
  const addon = join(root, 'build/Release/hawser.node');
  let folder: string | undefined;
  try {
    mkdirSync(join(root, 'build/Release'), { recursive: true });
    folder = mkdtempSync(join(root, 'rebuild-'));
    compile(folder);
    // Renamed and not overwritten, since running processes have the old file mapped.
    renameSync(join(folder, 'Release/hawser.node'), addon);
    return addon;
  } catch (error) {
    throw toHawserError(error, 'HAWSER_ACCESS_DENIED', `write the addon in ${root}`);
  } finally {
    if (folder !== undefined) rmSync(folder, { recursive: true, force: true });
  }
}
