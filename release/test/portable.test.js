// What `npm run release` wrote, on the oldest glibc and on arm64. RELEASE_DIR names its folder.
import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import ava from 'ava';
import { addon } from '../../packages/native/dist/index.js';
import { expectManual } from './links.js';
import { expectPromisedOutput } from './programs.js';
import { execute, Project } from './project.js';
import { programs, root } from './samples.js';

const { RELEASE_DIR, ARM64_NODE_DIR = '', PYTHON = 'python3' } = process.env;
const when = (condition) => (RELEASE_DIR && condition ? ava.serial : ava.serial.skip);
const test = when(true);

const tools = join(root, 'build/release-tools');
const glibc = join(tools, 'x86_64-conda-linux-gnu/sysroot/lib64');
const NODE = [process.execPath];
const SYSTEMS = {
  // The compilers' own copy of that glibc. Every symbol is looked up at once, used or not.
  'glibc 2.28': {
    declare: when(process.arch === 'x64'),
    node: [
      ...['env', 'LD_BIND_NOW=1', join(glibc, 'ld-linux-x86-64.so.2'), '--inhibit-cache'],
      ...['--library-path', `${glibc}:${join(tools, 'lib')}`, process.execPath],
    ],
    facts: { arch: 'x64', glibc: '2.28' },
  },
  'emulated arm64': {
    declare: when(ARM64_NODE_DIR),
    node: ['qemu-aarch64', '-L', resolve(ARM64_NODE_DIR), resolve(ARM64_NODE_DIR, 'usr/bin/node')],
    facts: { arch: 'arm64' },
  },
};

const project = new Project();
const native = project.path('node_modules/hawser/dist/node_modules/@hawser/native');
const released = (ending) =>
  resolve(
    RELEASE_DIR,
    readdirSync(RELEASE_DIR).find((name) => name.endsWith(ending)),
  );
ava.after.always(() => project.remove());

test('the tarball installs with scripts off, and has the manual', async (t) => {
  t.timeout(300_000);
  await project.run(['npm', 'install', '--ignore-scripts', released('.tgz')]);
  expectManual(t, project);
});

for (const arch of ['x64', 'arm64']) {
  test(`the addon for ${arch} needs nothing but glibc 2.28, and names no folder`, async (t) => {
    const file = join(native, `prebuilds/linux-${arch}/hawser.node`);
    const { stdout } = await execute(['readelf', '--dynamic', '--version-info', file]);
    const minors = stdout.match(/(?<=Name: GLIBC_2\.)\d+/g).map(Number);
    t.true(Math.max(...minors) <= 28, stdout);
    t.notRegex(stdout, /libstdc\+\+|libgcc|RPATH|RUNPATH/);
    t.false(readFileSync(file).includes(tools));
  });
}

for (const [name, { declare, node, facts }] of Object.entries(SYSTEMS)) {
  declare(`${name}: the addon loads, with every provider's functions`, async (t) => {
    t.timeout(300_000);
    project.write(
      'facts.mjs',
      `import { addon } from ${JSON.stringify(join(native, 'dist/index.js'))};
      const glibc = process.report.getReport().header.glibcVersionRuntime;
      console.log(JSON.stringify({ arch: process.arch, glibc, functions: Object.keys(addon()) }));`,
    );
    const found = JSON.parse((await project.run([...node, 'facts.mjs'])).stdout);
    t.like(found, facts);
    const wanted = [...Object.keys(addon()), 'fabricVersion'];
    t.deepEqual(
      wanted.filter((each) => !found.functions.includes(each)),
      [],
    );
  });

  declare(`${name}: the README's example runs, also with this host's Node as a peer`, async (t) => {
    t.timeout(600_000);
    for (const runtimes of [[node], [node, NODE]]) {
      await expectPromisedOutput(t, project, programs.get('README.md'), { runtimes });
    }
  });
}

when(process.env.REQUIRE_LIBFABRIC)(
  "efa runs on this host's libfabric, by a stand-in",
  async (t) => {
    const env = { HAWSER_EFA_FABRIC_PROVIDER: 'tcp;ofi_rxm', HAWSER_EFA_DEVICES: 'lo' };
    const args = ['conformance', 'efa', '--only', 'mixed lists', '--json'];
    t.like(JSON.parse((await project.hawser(args, env)).stdout), { passed: 3, failed: 0 });
  },
);

const { declare, node } = SYSTEMS['glibc 2.28'];

declare('an addon that was built for a newer glibc is refused with that reason', async (t) => {
  const built = 'build/Release/hawser.node';
  cpSync(join(root, 'packages/native', built), join(native, built));
  t.teardown(() => rmSync(join(native, 'build'), { recursive: true }));
  const { stdout } = await project.run([...node, 'node_modules/hawser/dist/cli/main.js', 'info']);
  t.regex(stdout, /^shm: unavailable\n.*glibc is older than 2\.\d+.*`npx hawser rebuild`/m);
});

test('the wheel installs, and talks to the tarball', async (t) => {
  const pip = [join(tools, 'bin/python'), '-m', 'pip', 'install', '--no-index', '--target', 'site'];
  await project.run([...pip, released('.whl')]);
  project.write(
    'listener.mjs',
    `import { open } from 'hawser';
    const context = await open();
    await context.listen({ path: 'wheel.sock' });
    console.log(String((await (await context.accept()).receive()).data));
    await context.close();`,
  );
  const sender = `import hawser
peer = hawser.connect(path="wheel.sock", wait=True)
peer.send(b"from the wheel")
peer.close()`;
  const [{ stdout }] = await Promise.all([
    project.run(['timeout', '100', ...NODE, 'listener.mjs']),
    project.run(['timeout', '100', PYTHON, '-c', sender], { PYTHONPATH: project.path('site') }),
  ]);
  t.is(stdout, 'from the wheel\n');
});
