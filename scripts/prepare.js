// npm runs this for `npm pack` and for an install from git. It builds the workspace and lays it out
// as the one package that the root manifest describes: `hawser` in dist/, the rest beneath it.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { filesOf } from './bundle.js';

function copyCompiled(folder, target) {
  for (const name of filesOf(folder)) {
    mkdirSync(dirname(join(target, name)), { recursive: true });
    const text = readFileSync(join(folder, 'dist', name), 'utf8');
    writeFileSync(join(target, name), text.replace(/^\/\/# sourceMappingURL=.*/gm, ''));
  }
}

function embed(folder) {
  const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  // With no dependencies listed, npm leaves the copy alone when it prunes or dedupes.
  const { name, version, license, type, exports, binary } = manifest;
  const target = join('dist/node_modules', name);
  copyCompiled(folder, join(target, 'dist'));
  const kept = { name, version, license, type, exports, binary };
  writeFileSync(join(target, 'package.json'), `${JSON.stringify(kept, undefined, 2)}\n`);
}

// A developer's `pnpm install` runs this too, and has no use for it.
if (!process.env.npm_config_user_agent?.startsWith('pnpm/')) {
  // These describe the caller's install, and would redirect the build's own.
  for (const name of ['global', 'prefix', 'location', 'force', 'save', 'package', 'call']) {
    delete process.env[`npm_config_${name}`];
  }
  delete process.env.npm_config_dry_run;
  const build = spawnSync(process.execPath, ['scripts/build.js', '--packages'], {
    stdio: 'inherit',
  });
  if (build.status !== 0) process.exit(1);

  rmSync('dist', { recursive: true, force: true });
  copyCompiled('packages/hawser', 'dist');
  cpSync('packages/hawser/config.schema.json', 'config.schema.json');
  for (const name of readdirSync('packages')) if (name !== 'hawser') embed(join('packages', name));
  for (const path of ['build/Release/hawser.node', 'cpp', 'CMakeLists.txt']) {
    const target = join('dist/node_modules/@hawser/native', path);
    cpSync(join('packages/native', path), target, { recursive: true });
  }
}
