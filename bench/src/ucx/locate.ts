import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const PROGRAM = 'ucx_perftest';
const PREFIX = fileURLToPath(new URL('../../build/ucx', import.meta.url));
const INSTALL_TIMEOUT_MS = 600_000;

export const HOW_TO_GET_UCX =
  `${PROGRAM} was not found, so Hawser's figures stand alone. Install UCX (conda-forge's ucx=1.22, ` +
  `or Debian's ucx-utils), and put it on PATH or pass --ucx. With micromamba on PATH it is fetched.`;

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

const onPath = (name: string): string | undefined =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => resolve(folder, name))
    .find(isFile);

/** Takes the program itself, its folder, or the prefix that it is installed under. */
export function ucxAt(path: string): string | undefined {
  return [path, join(path, PROGRAM), join(path, 'bin', PROGRAM)].find(isFile);
}

export function findOrInstallUcx(): string | undefined {
  const found = onPath(PROGRAM) ?? ucxAt(PREFIX);
  const micromamba = onPath('micromamba');
  if (found !== undefined || micromamba === undefined) return found;
  console.error(`Installing UCX from conda-forge into ${PREFIX}`);
  const from = ['--override-channels', '--channel', 'conda-forge'];
  spawnSync(micromamba, ['create', '--yes', '--quiet', '--prefix', PREFIX, ...from, 'ucx=1.22'], {
    stdio: ['ignore', process.stderr, process.stderr],
    timeout: INSTALL_TIMEOUT_MS,
  });
  return ucxAt(PREFIX);
}
