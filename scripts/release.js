// Writes a release to build/release: the npm tarball, with an addon for each architecture, and the
// Python wheel. Prints their paths.
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { layOut } from './layout.js';
import { buildPortableAddons, installTools } from './portable-addons.js';
import { run } from './run.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const release = resolve('build/release');
const stage = join(release, 'stage');

/** @param {Record<string, string>} addons */
async function packTarball(addons) {
  const folder = join(stage, 'npm');
  await layOut(folder, addons);
  const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
  for (const name of ['README.md', 'LICENSE', ...manifest.files]) {
    const laidOut = existsSync(join(folder, name));
    if (!laidOut && !name.startsWith('!')) cpSync(name, join(folder, name), { recursive: true });
  }
  // Without the scripts, one of which would build the package again.
  const text = JSON.stringify({ ...manifest, scripts: undefined }, undefined, 2);
  writeFileSync(join(folder, 'package.json'), `${text}\n`);
  run('npm', ['pack', '--pack-destination', release], { cwd: folder });
}

/** @param {string} tools */
function packWheel(tools) {
  // From a copy, since setuptools builds beside the sources and packs what it left there earlier.
  const folder = join(stage, 'python');
  for (const name of ['pyproject.toml', 'LICENSE', 'src/hawser']) {
    cpSync(join('python', name), join(folder, name), { recursive: true });
  }
  const flags = ['--no-index', '--no-deps', '--no-build-isolation', '--wheel-dir', release];
  run(join(tools, 'bin/python'), ['-I', '-m', 'pip', 'wheel', ...flags, folder]);
}

rmSync(release, { recursive: true, force: true });
run(process.execPath, ['scripts/build.js', '--packages', '--typescript']);
const tools = installTools();
await packTarball(buildPortableAddons(tools));
packWheel(tools);
rmSync(stage, { recursive: true });
for (const name of readdirSync(release)) console.log(join(release, name));
