import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import test from 'ava';
import { execute, Project } from './project.js';
import { root } from './samples.js';
import { expectManual } from './links.js';
import { expectUsable } from './usable.js';

const project = new Project();
test.after.always(() => project.remove());

/** The working tree as a repository of its own, so that what is not yet committed is tested too. */
async function snapshot() {
  const repository = project.path('hawser.git');
  await execute(['git', 'init', '--quiet', '--bare', repository]);
  const git = ['git', '--git-dir', repository, '--work-tree', root];
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid'];
  // The schema is at the root only while another test packs it.
  await execute([...git, 'add', '--all', '--', '.', ':!config.schema.json']);
  await execute([...git, ...author, 'commit', '--quiet', '--no-gpg-sign', '--message', 'Test']);
  return repository;
}

test.serial.before('npm installs from a git URL', async (t) => {
  t.timeout(600_000);
  const url = `git+${pathToFileURL(await snapshot()).href}`;
  // npm builds in a clone inside its cache. If ccache is in use, this lets it see the likeness.
  const cache = (await execute(['npm', 'config', 'get', 'cache'])).stdout.trim();
  await project.run(['npm', 'install', url], { CCACHE_BASEDIR: cache });
  t.true(existsSync(join(project.folder, 'node_modules/.bin/hawser')));
});

expectUsable('from a git URL', project);

test.serial('from a git URL: the manual is there, with what it links to', (t) =>
  expectManual(t, project),
);
