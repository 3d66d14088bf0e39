// npm runs this for `npm pack` and for an install from git. It builds the workspace, and lays it out
// as one package with this host's addon.
import { spawnSync } from 'node:child_process';
import { layOut } from './layout.js';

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
  await layOut('.');
}
