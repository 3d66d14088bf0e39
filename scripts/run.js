import { spawnSync } from 'node:child_process';

const BUILD_TOOLS = 'Node 20 or later, a C++17 compiler, cmake, and make or ninja';

/**
 * Runs one step of a build, and gives its standard output. If it fails, this shows all of its
 * output and ends the process.
 * @param {string} command
 * @param {string[]} args
 * @param {{ cwd?: string, needs?: string }} [options] `needs` names the tools to install.
 * @returns {string}
 */
export function run(command, args, { cwd, needs = BUILD_TOOLS } = {}) {
  const { status, error, stdout, stderr } = spawnSync(command, args, { cwd, encoding: 'utf8' });
  if (status === 0) return stdout;
  console.error(error?.message ?? stdout + stderr);
  console.error(`The build failed at: ${command} ${args.join(' ')}`);
  console.error(`It needs ${needs}.`);
  process.exit(1);
}
