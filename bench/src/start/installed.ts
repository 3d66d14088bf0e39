import { execFileSync } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
const FOLDER = join(ROOT, 'build/installed');
const PROGRAM = fileURLToPath(new URL('program.js', import.meta.url));

let laidOut = false;

/**
 * The timed program, beside Hawser as its tarball has it. A clone starts more slowly, since there
 * each package is loaded by itself.
 */
export function installedProgram(): string {
  // The copy that runs on a baseline has no scripts, so a baseline is timed as a clone.
  if (!existsSync(join(ROOT, 'scripts/layout.js'))) return PROGRAM;
  const program = join(FOLDER, 'program.js');
  if (laidOut) return program;
  execFileSync(process.execPath, ['scripts/layout.js', FOLDER], { cwd: ROOT });
  // With the manifest, the program's `import('hawser')` means this folder.
  cpSync(join(ROOT, 'package.json'), join(FOLDER, 'package.json'));
  cpSync(PROGRAM, program);
  laidOut = true;
  return program;
}
