import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import test from 'ava';
import { expectPromisedOutput } from './programs.js';
import { programs } from './samples.js';

const NODE = [process.execPath];
const RUNTIMES = { bun: ['bun', '--no-install'], deno: ['deno', 'run', '--allow-all'] };

const WITH_TLS = `
  import { open } from 'hawser';
  await open({ settings: { tcp: { tlsKey: 'a'.repeat(64) } } }).catch(({ code }) => console.log(code));
`;

const WITH_WORKER = `
  import { isMainThread, Worker, workerData } from 'node:worker_threads';
  import { open } from 'hawser';

  const context = await open();
  if (isMainThread) {
    const worker = new Worker(new URL(import.meta.url), { workerData: context.address });
    const peer = await context.accept();
    await peer.receive();
    await worker.terminate();
    console.log((await peer.closed).code);
    await context.close();
  } else {
    const peer = await context.connect(workerData);
    await peer.send('here');
    await peer.receive();
  }
`;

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

    async function printedBy(program) {
      project.write('program.mjs', program);
      return (await project.run(['timeout', '60', ...runtime, 'program.mjs'])).stdout;
    }

    declare(`${name}: a TLS key is refused as unsupported`, async (t) => {
      t.is(await printedBy(WITH_TLS), 'HAWSER_UNSUPPORTED\n');
    });

    // conda-forge's Bun 1.3 crashes when any worker is terminated, even one without Hawser.
    const withWorkers = name === 'bun' ? test.serial.skip : declare;
    withWorkers(`${name}: a terminated worker's peer is told of the loss`, async (t) => {
      t.is(await printedBy(WITH_WORKER), 'HAWSER_PEER_LOST\n');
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
