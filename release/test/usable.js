import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import test from 'ava';
import { expectPromisedOutput } from './programs.js';
import { programs } from './samples.js';

const require = createRequire(import.meta.url);

const CONSUMER = `
  import { HawserError, open, type Region } from 'hawser';
  import { calls, type Tensor, tensor } from 'hawser/calls';
  import { prepareSuite } from 'hawser/conformance';
  import { defineProvider, tokens } from 'hawser/provider';
  import { init } from 'hawser/shmem';

  const region: Region = (await open()).allocate(8);
  // @ts-expect-error Unless the types have decayed to any.
  region.byteLength = new HawserError('HAWSER_CLOSED', '').code;
  const worker = calls<{ size(x: Tensor<'uint8'>): number }>(await (await open()).accept());
  (await worker.call('size', tensor(region, 'uint8', [8]))).toFixed();
  // @ts-expect-error
  await worker.call('size', tensor(region, 'int8', [8]));
  // @ts-expect-error
  await worker.call('sise');
  // @ts-expect-error
  (await init()).rank.trim();
  // @ts-expect-error
  await prepareSuite({});
  // @ts-expect-error
  defineProvider({ name: 'x', register: (container) => container.resolve(tokens.progress).x });
`;

/** Declares what must work in a project, however Hawser was installed in it. */
export function expectUsable(title, project) {
  test.serial(`${title}: npx hawser perf runs, over shared memory`, async (t) => {
    const args = 'perf --tests put --sizes 4k --time 5 --json'.split(' ');
    const { results } = JSON.parse((await project.hawser(args)).stdout);
    t.like(results, [{ test: 'put', size: 4096, transport: 'shm' }]);
    t.true(results[0].bandwidth > 0);
  });

  for (const [page, samples] of programs) {
    for (const by of ['import', 'require']) {
      const declare = by === 'import' || process.features.require_module ? test.serial : test.skip;
      declare(`${title}: the example in ${page} runs, by ${by}`, (t) =>
        expectPromisedOutput(t, project, samples, { by }),
      );
    }
  }

  test.serial(`${title}: the types resolve, and are sound without skipLibCheck`, async (t) => {
    project.write('consumer.ts', CONSUMER);
    const types = dirname(dirname(require.resolve('@types/node/package.json')));
    const flags = '--noEmit --strict --module nodenext --target es2022 --lib es2022 --types node';
    const tsc = [process.execPath, require.resolve('typescript/bin/tsc'), ...flags.split(' ')];
    // Only TypeScript's own declarations go unchecked.
    const more = ['--skipDefaultLibCheck', '--typeRoots', types];
    await t.notThrowsAsync(project.run([...tsc, ...more, 'consumer.ts']));
  });
}
