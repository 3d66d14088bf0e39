// Compiles the addon for each architecture of a release, so that it loads on old systems too. The
// compilers are conda-forge's, which build against glibc 2.28 whatever this host has.
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import { run } from './run.js';

/** By `process.arch`: the name that conda-forge gives it, and the compiler's. */
const TARGETS = {
  x64: { conda: 'linux-64', processor: 'x86_64' },
  arm64: { conda: 'linux-aarch64', processor: 'aarch64' },
};

const PACKAGES = [
  ...Object.values(TARGETS).flatMap(({ conda }) => [
    `gxx_impl_${conda}=14`,
    `sysroot_${conda}=2.28`,
  ]),
  'patchelf',
  // For its headers, which conda-forge's later builds leave out.
  'libfabric=1.22.0',
  // For the wheel.
  'python=3.13',
  'pip',
  'setuptools',
];

/** Installs the release's tools in `build/release-tools`, unless they are there. Gives that folder. */
export function installTools() {
  const tools = resolve('build/release-tools');
  const stamp = join(tools, '.installed');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === PACKAGES.join(' ')) return tools;
  console.error('Installing the compilers');
  rmSync(tools, { recursive: true, force: true });
  const create = ['create', '--yes', '--prefix', tools, '--override-channels', '-c', 'conda-forge'];
  run('micromamba', [...create, ...PACKAGES], { needs: 'micromamba' });
  // In a folder of their own, so that no other header comes with them.
  cpSync(join(tools, 'include/rdma'), join(tools, 'fabric-headers/rdma'), { recursive: true });
  writeFileSync(stamp, PACKAGES.join(' '));
  return tools;
}

/**
 * @param {string} tools
 * @returns {Record<string, string>} The addon's file for each `process.arch`.
 */
export function buildPortableAddons(tools) {
  const cwd = 'packages/native';
  // The list is on its last line, after cmake-js's own log.
  const printed = run('node_modules/.bin/cmake-js', ['print-cmakejs-include'], { cwd });
  const nodeHeaders = printed.trim().split('\n').at(-1);
  const addons = Object.entries(TARGETS).map(([arch, { processor }]) => {
    console.error(`Building the addon for ${arch}`);
    const folder = join(tools, `addon-${arch}`);
    const settings = {
      CMAKE_BUILD_TYPE: 'Release',
      CMAKE_SYSTEM_NAME: 'Linux',
      CMAKE_SYSTEM_PROCESSOR: processor,
      CMAKE_CXX_COMPILER: join(tools, `bin/${processor}-conda-linux-gnu-g++`),
      // Given here, so that no CXXFLAGS of this host tie the addon to its processor.
      CMAKE_CXX_FLAGS: '',
      // The addon brings its own C++ library, and hides it from the one that Node has.
      CMAKE_SHARED_LINKER_FLAGS: '-s -static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL',
      CMAKE_JS_INC: nodeHeaders,
      FABRIC_INCLUDE_DIR: join(tools, 'fabric-headers'),
    };
    const defines = Object.entries(settings).map(([name, value]) => `-D${name}=${value}`);
    run('cmake', ['-S', cwd, '-B', folder, ...defines]);
    run('cmake', ['--build', folder, '--parallel', String(availableParallelism())]);
    // These compilers record their own folder as a place to load libraries from.
    const addon = join(folder, 'hawser.node');
    // Only this overwrites the folder's name. Removing the entry would leave that in the file.
    run(join(tools, 'bin/patchelf'), ['--set-rpath', '', addon]);
    run(join(tools, 'bin/patchelf'), ['--remove-rpath', addon]);
    return [arch, addon];
  });
  return Object.fromEntries(addons);
}
