import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { root } from './samples.js';

// Nothing may be found through the workspace, nor steered by the npm that runs these tests.
const outside = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(HAWSER_|NODE_PATH|npm_(?!config_(registry|cache|userconfig)))/.test(name),
    ),
  ),
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.endsWith('node_modules/.bin'))
    .join(delimiter),
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_prefer_offline: 'true',
  npm_config_update_notifier: 'false',
  // Bun would send a report if it crashed, and Deno would look for a newer version.
  BUN_ENABLE_CRASH_REPORTING: '0',
  DO_NOT_TRACK: '1',
  DENO_NO_UPDATE_CHECK: '1',
};

export const isOnPath = (name) =>
  process.env.PATH.split(delimiter).some((folder) => existsSync(join(folder, name)));

/** Gives `{ stdout, stderr }`, or rejects with both in the message. */
export async function execute([command, ...args], cwd = root, env = {}) {
  const options = { cwd, env: { ...outside, ...env }, timeout: 600_000 };
  try {
    return await promisify(execFile)(command, args, options);
  } catch (error) {
    error.message += error.stdout;
    throw error;
  }
}

/** A user's empty folder, outside the repository. */
export class Project {
  folder = mkdtempSync(join(tmpdir(), 'hawser-project-'));

  constructor() {
    this.write('package.json', '{ "private": true, "type": "module" }');
  }

  path(...names) {
    return join(this.folder, ...names);
  }

  write(name, text) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), text);
  }

  run(words, env) {
    return execute(words, this.folder, env);
  }

  /** With --no, npx never turns to the registry for a command that is missing. */
  hawser(args, env) {
    return this.run(['npx', '--no', '--', 'hawser', ...args], env);
  }

  remove() {
    rmSync(this.folder, { recursive: true, force: true });
  }
}
