import { randomBytes } from 'node:crypto';
import test from 'ava';
import { attached, code } from './pair.js';
import { codeOf } from './waiting.js';

const PAGE = 4096;
const SIZE = 64 * PAGE;
const HALF = SIZE / 2;
const OVERLAP = { ...code('INVALID_ARGUMENT'), message: /overlap/ };
const list = (...items) => Uint32Array.from(items);

async function setUp(t, transports = 'shm') {
  const sides = await attached(t, SIZE, { transports });
  const before = randomBytes(SIZE);
  sides.region.bytes.set(before);
  return { ...sides, before };
}

/** Each gives the first half of the remote region's own memory. */
const aliases = {
  'a mapping': async ({ remote }) => (await remote.map()).subregion(0, HALF),
  'a view of a mapping': async ({ remote }) => (await remote.map()).view(Int32Array, 0, HALF / 4),
  'a mapping by another key': async ({ peer, region }) =>
    (await peer.attach(region.subregion(0, HALF).export())).map(),
  'a region registered on a view of a mapping': async ({ user, remote }) =>
    user.register((await remote.map()).bytes.subarray(0, HALF)),
  'a list of parts of a mapping': async ({ remote }) => {
    const mapped = await remote.map();
    return [mapped.subregion(0, 100), mapped.bytes.subarray(100, HALF)];
  },
  "the owner's own view": ({ region }) => region.bytes.subarray(0, HALF),
};

/** Each moves two pages between the start of the local memory and `page` of the remote region. */
const calls = {
  put: (remote, data, page) => remote.put(data, page * PAGE),
  get: (remote, data, page) => remote.get(data, page * PAGE),
  putPages: (remote, data, page) =>
    remote.putPages(data, { pageBytes: PAGE, from: list(0, 1), to: list(page, page + 1) }),
  getPages: (remote, data, page) =>
    remote.getPages(data, { pageBytes: PAGE, from: list(page, page + 1), to: list(0, 1) }),
  putRanges: (remote, data, page) =>
    remote.putRanges(data, { from: list(0), to: list(page * PAGE), lengths: list(2 * PAGE) }),
  getRanges: (remote, data, page) =>
    remote.getRanges(data, { from: list(page * PAGE), to: list(0), lengths: list(2 * PAGE) }),
};

const subjects = [
  ...Object.keys(aliases).map((name) => ['shm', name]),
  ['tcp', "the owner's own view"],
];

for (const [transports, name] of subjects) {
  test(`${transports}: a transfer that overlaps ${name} is refused, and moves nothing`, async (t) => {
    const sides = await setUp(t, transports);
    const data = await aliases[name](sides);
    for (const [verb, call] of Object.entries(calls)) {
      await t.throwsAsync(call(sides.remote, data, 1), OVERLAP, verb);
    }
    await t.throwsAsync(sides.region.write(data, PAGE), OVERLAP);
    await t.throwsAsync(sides.region.read(data, PAGE), OVERLAP);
    await sides.peer.flush();
    t.true(sides.before.equals(sides.region.bytes));
  });

  test(`${transports}: ${name} may be copied onto itself, or right beside itself`, async (t) => {
    const sides = await setUp(t, transports);
    const { peer, region, remote, before } = sides;
    const data = await aliases[name](sides);
    for (const [verb, call] of Object.entries(calls)) {
      region.bytes.set(before);
      await call(remote, data, 0);
      await peer.flush();
      t.true(before.equals(region.bytes), verb);

      const length = verb.length === 3 ? HALF : 2 * PAGE;
      const [to, from] = verb.startsWith('put') ? [length, 0] : [0, length];
      await call(remote, data, length / PAGE);
      await peer.flush();
      const expected = Buffer.from(before).copyWithin(to, from, from + length);
      t.true(expected.equals(region.bytes), verb);
    }
  });
}

test('pages that swap places overlap, though no page overlaps its own target', async (t) => {
  const { remote } = await setUp(t);
  const pages = { pageBytes: PAGE, from: list(0, 5), to: list(5, 0) };
  await t.throwsAsync(remote.putPages(await remote.map(), pages), OVERLAP);
});

test('a copy between two mappings of one region is refused only where it overlaps', async (t) => {
  const { peer, region, remote, before } = await setUp(t);
  const whole = await remote.map();
  const part = await (await peer.attach(region.subregion(PAGE, PAGE).export())).map();
  await t.throwsAsync(whole.write(part, 2 * PAGE - 1), OVERLAP);
  await t.throwsAsync(whole.read(part, 1), OVERLAP);
  await whole.write(part, 2 * PAGE);
  t.true(before.copyWithin(2 * PAGE, PAGE, 2 * PAGE).equals(region.bytes));
});

test('a short transfer that overlaps is refused or copied correctly', async (t) => {
  const { peer, region, remote, before } = await setUp(t);
  const mapped = await remote.map();
  const AT = 512;
  for (const length of [2, 8, 9, 16, 33, 64, 65, 200, 256, 257, 1000]) {
    for (const far of [AT - 1, AT + 1, AT + length - 1]) {
      for (const data of [mapped.subregion(AT, length), mapped.bytes.subarray(AT, AT + length)]) {
        for (const verb of ['put', 'get']) {
          region.bytes.set(before);
          const outcome = await codeOf(remote[verb](data, far));
          await peer.flush();
          const [to, from] = verb === 'put' ? [far, AT] : [AT, far];
          const expected = Buffer.from(before);
          if (outcome === undefined) expected.copyWithin(to, from, from + length);
          if (outcome !== undefined || length > 256) t.is(outcome, OVERLAP.code);
          t.true(expected.equals(region.bytes), `a ${verb} of ${length} bytes at ${far}`);
        }
      }
    }
  }
});
