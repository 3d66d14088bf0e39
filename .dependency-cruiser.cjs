// Which package may import which. docs/architecture.md gives the reasons.
const source = (name) => `^packages/${name}/src/`;
const contract = '^packages/core/dist/provider/index\\.';

/** A package's source may import itself, and of the other packages only these. */
const only = (name, from, allowed) => ({
  name,
  severity: 'error',
  from: { path: source(`(${from})`) },
  to: { path: '^packages/', pathNot: [source('$1'), ...allowed] },
});

/** Core's floors, from the top. Each may import only itself and those below. */
const floors = [
  '(api/|index|reports|settings)',
  'peer/',
  'messages/',
  'rma/',
  'channel/',
  'control/',
  '(services|wiring|transports)',
  'transfer/',
  'memory/',
  'arguments',
  'progress/',
  'config/',
  'observe/',
  'selection/',
  'provider/',
  '(errors|commonjs)',
].map((floor) => source('core') + floor);

module.exports = {
  forbidden: [
    only('core-stands-alone', 'core', []),
    only('native-knows-only-the-contract', 'native', [contract]),
    only('fabric-knows-the-contract-and-native', 'fabric', [
      contract,
      '^packages/native/dist/index\\.',
    ]),
    only('providers-know-the-contract-native-and-fabric', 'provider-[^/]+', [
      contract,
      '^packages/(native|fabric)/dist/index\\.',
    ]),
    only('calls-knows-the-public-core', 'calls', ['^packages/core/dist/index\\.']),
    only('conformance-knows-only-core', 'conformance', ['^packages/core/dist/']),
    only('shmem-knows-the-public-core-and-native', 'shmem', [
      '^packages/core/dist/(index|settings)\\.',
      contract,
      '^packages/native/dist/shmem\\.',
    ]),
    ...floors.slice(1).map((floor, above) => ({
      name: 'core-imports-only-downwards',
      severity: 'error',
      from: { path: floor },
      to: { path: floors.slice(0, above + 1) },
    })),
    {
      name: 'every-file-of-core-has-a-floor',
      severity: 'error',
      from: {},
      to: { path: source('core'), pathNot: floors },
    },
    { name: 'no-circles', severity: 'error', from: {}, to: { circular: true } },
    { name: 'imports-resolve', severity: 'error', from: {}, to: { couldNotResolve: true } },
  ],
  options: {
    doNotFollow: { path: 'node_modules|/dist/' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'node', 'default'],
    },
  },
};
