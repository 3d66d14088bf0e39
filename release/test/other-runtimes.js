import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import test from 'ava';
import { expectPromisedOutput } from './programs.js';
import { programs } from './samples.js';

const NODE = [process.execPath];
const RUNTIMES = { bun: ['bun', '--no-install'], deno: ['deno', 'run', '--allow-all'] };

const isOnPath = (name) =>
  process.env.PATH.split(delimiter).some((folder) => existsSync(join(folder, name)));

/** Declares what must work on Bun and on Deno, in a project that has Hawser installed. */
export function expectOtherRuntimes(project) {
  const example = programs.get('README.md');
  for (const [name, runtime] of Object.entries(RUNTIMES)) {
    const declare = isOnPath(name) ? test.serial : test.serial.skip;

    declare(`${name}: the README's example runs, also with Node as either peer`, async (t) => {
      for (const runtimes of [[runtime], [runtime, NODE], [NODE, runtime]]) {
        await expectPromisedOutput(t, project, example, { runtimes });
      }
    });

    // These rules move small and large views, and end by closing or killing the peer.
    for (const transport of ['shm', 'tcp']) {
      declare(
        `${name}: ${transport} moves the right bytes, and notices a killed peer`,
        async (t) => {
          for (const only of ['mixed lists', 'a killed peer']) {
            const hawser = [...runtime, 'node_modules/hawser/dist/cli/main.js'];
            const args = ['conformance', transport, '--only', only, '--json'];
            const { passed, failed } = JSON.parse((await project.run([...hawser, ...args])).stdout);
            t.deepEqual({ anyPassed: passed > 0, failed }, { anyPassed: true, failed: 0 });
          }
        },
      );
    }
  }
}
