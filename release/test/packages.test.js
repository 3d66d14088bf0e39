import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { publint } from 'publint';
import { execute, Project } from './project.js';
import { root } from './samples.js';
import { expectUsable } from './usable.js';

const manifestOf = (folder) => JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8'));
const whole = manifestOf('.');
const parts = readdirSync(join(root, 'packages')).map((name) => manifestOf(`packages/${name}`));

const project = new Project();
const tarballs = () => readdirSync(project.folder).filter((name) => name.endsWith('.tgz'));
test.after.always(() => project.remove());

test.serial.before('the packages pack one by one, and install together', async (t) => {
  t.timeout(300_000);
  const pnpm = ['npx', '--yes', whole.packageManager, '--filter', './packages/*'];
  await execute([...pnpm, 'pack', '--pack-destination', project.folder]);
  t.is(tarballs().length, parts.length);
  await project.run(['npm', 'install', '--ignore-scripts', ...tarballs().map((n) => `./${n}`)]);
});

expectUsable('from a tarball for each package', project);

test.serial('publint finds nothing in any package', async (t) => {
  for (const name of tarballs()) {
    const tarball = new Uint8Array(readFileSync(project.path(name))).buffer;
    t.deepEqual((await publint({ pack: { tarball }, level: 'warning' })).messages, [], name);
  }
});

test.serial('the root manifest stands for all the packages', (t) => {
  const { version, description, engines, bin, exports } = parts.find((p) => p.name === 'hawser');
  t.like(whole, { description, engines });
  t.deepEqual([whole.bin, whole.exports], [bin, exports]);
  t.deepEqual([...new Set([whole, ...parts].map((part) => part.version))], [version]);
  const outer = parts
    .flatMap(({ dependencies }) => Object.entries(dependencies))
    .filter(([, range]) => !range.startsWith('workspace:'));
  const listed = (entries) => [...new Set(entries.map(String))].sort();
  t.deepEqual(listed(Object.entries(whole.dependencies)), listed(outer));
});
