import test from 'ava';
import fc from 'fast-check';
import { variableFor } from '../../dist/config/names.js';
import { formatSize, parseSize } from '../../dist/config/sizes.js';
import { parseValue } from '../../dist/config/values.js';

const parse = (type, values) => values.map((value) => parseValue({ type }, value));

test('sizes are read in powers of 1024, however they are spelt', (t) => {
  t.deepEqual(
    parse('size', [0, '512', '512 B', '64k', '64KB', ' 1.5 MiB ', '8G', '2Gi', '1_000', '1e3', 7n]),
    [0, 512, 512, 65536, 65536, 1572864, 2 ** 33, 2 ** 31, 1000, 1000, 7],
  );
});

test('a size that is negative, fractional, ambiguous or too large is refused', (t) => {
  const wrong = [-1, '-1k', 1.5, '1.5 B', '1,5M', '1.000', '64q', 'k', NaN, true, [1], '9999999T'];
  t.deepEqual(
    parse('size', wrong),
    wrong.map(() => undefined),
  );
});

test('a formatted size reads back as itself', (t) => {
  const sizes = fc.tuple(fc.nat(4096), fc.nat(40)).map(([count, power]) => count * 2 ** power);
  t.notThrows(() => fc.assert(fc.property(sizes, (size) => parseSize(formatSize(size)) === size)));
  t.is(formatSize(8 << 20), '8 MiB');
});

test('a switch takes on, yes and 1 in any case, and nothing vaguer', (t) => {
  t.deepEqual(parse('boolean', ['On', 'YES', 1, true]), [true, true, true, true]);
  t.deepEqual(parse('boolean', ['OFF', 'no', '0', 'False']), [false, false, false, false]);
  t.deepEqual(parse('boolean', [2, 'maybe']), [undefined, undefined]);
});

test('bounds are inclusive', (t) => {
  const setting = { type: 'integer', min: 1, max: 3 };
  t.deepEqual(
    [0, 1, '3', 4].map((value) => parseValue(setting, value)),
    [undefined, 1, 3, undefined],
  );
});

test('a list loses its spaces and keeps its case', (t) => {
  t.deepEqual(parse('list', [' eth0 , enP1,', ['a ', 'b'], [{}]]), [
    ['eth0', 'enP1'],
    ['a', 'b'],
    undefined,
  ]);
});

test('a variable is named after its section and setting', (t) => {
  t.is(variableFor('cuda-ipc', 'maxCacheBytes'), 'HAWSER_CUDA_IPC_MAX_CACHE_BYTES');
});
