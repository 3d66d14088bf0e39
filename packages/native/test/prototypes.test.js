import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import test from 'ava';
import { folder } from '../../../test/folder.js';

const here = dirname(new URL(import.meta.url).pathname);
const ours = join(here, '../cpp');
const folderWith = (header, folders) => folders.find((f) => f && existsSync(join(f, header)));
const toolkits = [process.env.CUDA_HOME, process.env.CUDA_PATH, '/usr/local/cuda', '/usr'];

const cases = [
  {
    library: 'cuda',
    headers: folderWith(
      'cuda.h',
      toolkits.map((root) => root && join(root, 'include')),
    ),
    mistakes: [
      ['(Pointer*, size_t))', '(Pointer*, unsigned))'],
      ['X(cuMemFree_v2,', 'X(cuMemFree,'],
      ['kNotReady = 600', 'kNotReady = 601'],
    ],
  },
  {
    library: 'pmix',
    headers: folderWith('pmix.h', [
      ...['x86_64', 'aarch64'].map((cpu) => `/usr/lib/${cpu}-linux-gnu/pmix2/include`),
      '/usr/include',
    ]),
    mistakes: [['widest[24]', 'widest[16]']],
  },
  {
    library: 'verbs',
    headers: folderWith('infiniband/verbs.h', ['/usr/include']),
    mistakes: [['unused3[19]', 'unused3[18]']],
  },
  {
    library: 'uv',
    headers: folderWith('uv.h', [join(dirname(process.execPath), '../include/node')]),
    mistakes: [['uv_poll_s*, int))', 'uv_poll_s*, long))']],
  },
];

function compare(library, headers, declarations) {
  const source = join(here, 'prototypes', `${library}.cc`);
  const flags = ['-std=c++17', '-fsyntax-only', '-I', declarations, '-isystem', headers];
  return spawnSync('c++', [...flags, source], { encoding: 'utf8' });
}

for (const { library, headers, mistakes } of cases) {
  const withHeaders = headers ? test : test.skip;

  withHeaders(`the addon's declarations agree with ${library}.h`, (t) => {
    const { status, stderr } = compare(library, headers, ours);
    t.is(status, 0, stderr);
  });

  withHeaders(`a wrong declaration disagrees with ${library}.h`, (t) => {
    const copy = folder(t);
    mkdirSync(join(copy, library));
    const text = readFileSync(join(ours, library, 'prototypes.h'), 'utf8');
    for (const [right, wrong] of mistakes) {
      writeFileSync(join(copy, library, 'prototypes.h'), text.replace(right, wrong));
      t.regex(compare(library, headers, copy).stderr, /static.assert/, wrong);
    }
  });
}
