// Sets up a fresh clone and builds it. With --fakes, also builds the tests' fake libraries.
// With --packages, leaves out the examples and the benchmarks.
// With --typescript, does only what needs no C++ compiler.
// A step's output is shown only when it fails.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { bundlePackages } from './bundle.js';
import { run } from './run.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

/** `npm install` is not needed here, but people type it, and it puts its own tree over pnpm's. */
function undoNpm() {
  // Without a lock file npm starts from the links in node_modules, and crashes on them.
  if (!existsSync('package-lock.json'))
    writeFileSync('package-lock.json', '{"lockfileVersion":3}\n');
  if (!existsSync('node_modules/.package-lock.json')) return;
  for (const name of readdirSync('node_modules')) {
    if (name !== '.cache') rmSync(`node_modules/${name}`, { recursive: true });
  }
}

function install() {
  const stamp = 'node_modules/.installed-lock';
  const lock = readFileSync('pnpm-lock.yaml', 'utf8');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === lock) return;
  console.error('Installing dependencies');
  // pnpm refuses to run unless its version is the one in the manifest.
  const pnpm = /"packageManager": "(.+)"/.exec(readFileSync('package.json', 'utf8'))?.[1] ?? 'pnpm';
  const flags = ['--frozen-lockfile', '--ignore-scripts', '--prod=false'];
  run('npx', ['--yes', pnpm, 'install', ...flags, '--config.confirmModulesPurge=false']);
  writeFileSync(stamp, lock);
}

function buildAddon() {
  if (!existsSync('packages/native/build/Release/hawser.node')) console.error('Building');
  run('node_modules/.bin/cmake-js', ['build', '--parallel', '4'], { cwd: 'packages/native' });
}

undoNpm();
install();
if (!process.argv.includes('--typescript')) buildAddon();
run('node_modules/.bin/tsc', [
  '--build',
  process.argv.includes('--packages') ? 'packages/hawser' : '.',
]);
await bundlePackages();
if (process.argv.includes('--fakes')) {
  const fakes = 'packages/native/test/fakes';
  run('cmake', ['-S', fakes, '-B', `${fakes}/build`]);
  run('cmake', ['--build', `${fakes}/build`, '--parallel', '4']);
}
