import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { randomBytes } from 'node:crypto';
import { dirname, join } from 'node:path';
import test from 'ava';
import { publint } from 'publint';
import { expectOtherRuntimes } from './other-runtimes.js';
import { expectOtherTools } from './other-tools.js';
import { execute, isOnPath, Project } from './project.js';
import { root } from './samples.js';
import { expectManual } from './links.js';
import { expectUsable } from './usable.js';

const project = new Project();
const provider = 'node_modules/hawser-provider-unix';
const native = project.path('node_modules/hawser/dist/node_modules/@hawser/native');
const addon = join(native, `prebuilds/linux-${process.arch}`);
const OWN_ADDON = join(root, 'packages/native/build/Release/hawser.node');
let tarball;
test.after.always(() => project.remove());

async function pack(folder) {
  const { stdout } = await execute(['npm', 'pack', '--pack-destination', project.folder], folder);
  return project.path(stdout.trim().split('\n').at(-1));
}

/** Runs the job of `npm start` on the installed Hawser, and gives the transport that it took. */
async function moveFile(t, node = [], env = {}) {
  const words = [process.execPath, ...node, 'move-file/sender.js', 'file.bin'];
  const { stdout } = await project.run(words, { INIT_CWD: project.folder, ...env });
  t.regex(stdout, /digests match/);
  return /^Transport +([\w-]+)/m.exec(stdout)[1];
}

function configure(t, entry) {
  project.write('hawser.config.yaml', `providers: [${entry}]\ntransports: unix\nstrict: true\n`);
  t.teardown(() => rmSync(project.path('hawser.config.yaml'), { force: true }));
}

test.serial.before('the tarball installs with scripts off', async (t) => {
  t.timeout(300_000);
  tarball = await pack(root);
  const example = await pack(join(root, 'examples/provider-unix'));
  await project.run(['npm', 'install', '--ignore-scripts', tarball, example]);
  cpSync(join(root, 'examples/dist/move-file'), project.path('move-file'), { recursive: true });
  project.write('file.bin', randomBytes(3_000_001));
});

expectUsable('from the tarball', project);

test.serial('from the tarball: the manual is there, with what it links to', (t) =>
  expectManual(t, project),
);

expectOtherRuntimes(project);
expectOtherTools(project);

test.serial("a start loads Hawser's code as one module, behind its index", async (t) => {
  project.write(
    'modules.js',
    `import { Session } from 'node:inspector';
    import { open } from 'hawser';
    await (await open()).connect((await open()).address);
    const session = new Session();
    session.connect();
    session.on('Debugger.scriptParsed', ({ params }) => console.log(params.url));
    session.post('Debugger.enable');
    process.exit();`,
  );
  const { stdout } = await project.run([process.execPath, 'modules.js']);
  const own = stdout.match(/(?<=\/node_modules\/hawser\/dist\/).*/g);
  t.deepEqual(own.sort(), ['index.js', 'start.js']);
  const code = readFileSync(project.path('node_modules/hawser/dist/start.js'), 'utf8');
  t.is(/^ *\/[/*].*|[\u0080-\uffff]/m.exec(code)?.[0], undefined);
});

test.serial("a provider's own tsyringe is the one behind its container", async (t) => {
  project.write(
    'injected.js',
    `import { createRequire } from 'node:module';
    import { open } from 'hawser';
    import { defineProvider } from 'hawser/provider';
    const { container } = createRequire(import.meta.url)('tsyringe');
    container.register('word', { useValue: 'shared' });
    const register = (parts) => console.log(parts.resolve('word'));
    await (await open({ providers: [defineProvider({ name: 'own', register })] })).close();`,
  );
  t.is((await project.run([process.execPath, 'injected.js'])).stdout, 'shared\n');
});

test.serial('the tarball names no folder of the host that packed it', (t) => {
  const files = readdirSync(project.path('node_modules/hawser'), {
    recursive: true,
    withFileTypes: true,
  })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  t.true(files.includes(join(addon, 'hawser.node')));
  t.deepEqual(
    files.filter((file) => readFileSync(file).includes(join(root, 'packages'))),
    [],
  );
});

test.serial('publint and arethetypeswrong find nothing in the tarball', async (t) => {
  const pack = { tarball: new Uint8Array(readFileSync(tarball)).buffer };
  t.deepEqual((await publint({ pack, level: 'warning' })).messages, []);
  const attw = join(root, 'release/node_modules/.bin/attw');
  await t.notThrowsAsync(execute([attw, tarball, '--profile', 'esm-only']));
});

test.serial('an installed provider is chosen by configuration alone', async (t) => {
  t.is(await moveFile(t), 'shm');
  configure(t, 'hawser-provider-unix');
  t.is(await moveFile(t), 'unix');
});

test.serial('an installed provider passes hawser conformance', async (t) => {
  t.timeout(300_000);
  const { stdout } = await project.hawser(['conformance', 'hawser-provider-unix', '--json']);
  const { failed, results } = JSON.parse(stdout);
  t.is(failed, 0);
  const killed = results.find(({ rule }) => rule.startsWith('a killed peer'));
  t.is(killed.outcome, 'passed');
});

test.serial('a provider runs from its TypeScript source, under tsx', async (t) => {
  cpSync(project.path(provider, 'src'), project.path('unix'), { recursive: true });
  configure(t, './unix/index.ts');
  t.is(await moveFile(t, [], { NODE_OPTIONS: `--import ${import.meta.resolve('tsx')}` }), 'unix');
});

test.serial('a provider works with a second copy of Hawser and of tsyringe', async (t) => {
  const nested = project.path(provider, 'node_modules');
  for (const name of ['hawser', 'tsyringe', 'reflect-metadata']) {
    cpSync(project.path('node_modules', name), join(nested, name), { recursive: true });
  }
  t.teardown(() => rmSync(nested, { recursive: true }));
  // Loading all of the second copy, and not just its contract, is the harder case.
  const check = `import { HawserError as Own } from 'hawser';
    import { HawserError } from '../hawser/dist/index.js';
    if (Own === HawserError) throw new Error('There is only one copy.');
    export { default } from './dist/index.js';`;
  project.write(`${provider}/twice.js`, check);
  configure(t, `./${provider}/twice.js`);
  t.is(await moveFile(t), 'unix');
});

test.serial('a provider for another contract is refused by name', async (t) => {
  const source = readFileSync(project.path(provider, 'dist/index.js'), 'utf8');
  project.write(`${provider}/dist/index.js`, source.replace('contract: 1', 'contract: 2'));
  t.teardown(() => project.write(`${provider}/dist/index.js`, source));
  configure(t, 'hawser-provider-unix');
  await t.throwsAsync(project.hawser(['info']), {
    message: /HAWSER_CONFIG.*'hawser-provider-unix', which was written for contract 2.*Upgrade/,
  });
});

test.serial('a rebuild that fails leaves the addon as it was', async (t) => {
  const before = readFileSync(join(addon, 'hawser.node'));
  await t.throwsAsync(project.hawser(['rebuild'], { CXX: 'false' }), {
    code: 1,
    message: /HAWSER_UNSUPPORTED: The addon did not build. It needs/,
  });
  t.true(before.equals(readFileSync(join(addon, 'hawser.node'))));
  t.false(readdirSync(native).some((name) => name.startsWith('rebuild-')));
});

test.serial(
  'where the package has no addon for this processor, info says which it has',
  async (t) => {
    const other = join(native, 'prebuilds/linux-riscv64');
    renameSync(addon, other);
    t.teardown(() => renameSync(other, addon));
    const reason = `has it for linux-riscv64, and this host is linux-${process.arch}.`;
    t.true((await project.hawser(['info'])).stdout.includes(reason));
  },
);

test.serial('where the addon cannot load, tcp works, and info gives the remedy', async (t) => {
  t.true(existsSync(join(addon, 'hawser.node')));
  writeFileSync(join(addon, 'hawser.node'), 'built for another machine');
  t.is(await moveFile(t), 'tcp');
  t.regex((await project.hawser(['info'])).stdout, /^shm: unavailable\n.*`npx hawser rebuild`/m);
});

// No Node for musl is at hand. So a C program stands in, and Node is made to fail with its words.
const withMusl = isOnPath('musl-gcc') ? test.serial : test.serial.skip;

withMusl(
  "where musl's dynamic linker refuses the addon, tcp works, and info says why",
  async (t) => {
    project.write(
      'load.c',
      `#include <dlfcn.h>
    #include <stdio.h>
    int main(int count, char** words) { return dlopen(words[1], RTLD_LAZY) || !printf("%s", dlerror()); }`,
    );
    await project.run(['musl-gcc', 'load.c', '-o', 'load']);
    const cppLibrary = (await execute(['g++', '-print-file-name=libstdc++.so.6'])).stdout.trim();
    const cases = [
      ['Error loading shared library', {}],
      ['Error relocating', { LD_LIBRARY_PATH: dirname(cppLibrary) }],
    ];
    for (const [start, libraries] of cases) {
      const { stdout: words } = await project.run(['./load', OWN_ADDON], libraries);
      t.true(words.startsWith(start), words);
      project.write(
        'musl.cjs',
        `process.dlopen = () => { throw Error(${JSON.stringify(words)}); };`,
      );
      const env = { NODE_OPTIONS: '--require ./musl.cjs' };
      const { stdout } = await project.hawser(['info'], env);
      t.true(stdout.includes(`It needs glibc, and this host has musl (${words}).`), stdout);
      t.notRegex(stdout, /hawser rebuild/);
      t.is(await moveFile(t, [], env), 'tcp');
    }
  },
);

// A whole compilation, which no cache can shorten since the headers lie elsewhere.
const slow = process.env.TEST_REBUILD ? test.serial : test.serial.skip;

slow('hawser rebuild mends the addon (set TEST_REBUILD=1)', async (t) => {
  t.timeout(600_000);
  await project.hawser(['rebuild']);
  t.is(await moveFile(t), 'shm');
});
