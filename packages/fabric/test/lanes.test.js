import test from 'ava';
import fc from 'fast-check';
import { Lanes } from '../dist/lanes.js';

/** Each side is a letter for each NIC's subnet. */
function between(ours, theirs) {
  const rails = [...ours].map((subnet, index) => ({ subnet, index }));
  const doors = [...theirs].map((_, rail) => ({ rail, base: 0n, key: 1n }));
  const lanes = new Lanes(
    rails,
    [...theirs].map((subnet) => ({ subnet })),
  );
  const show = (near = rails, some = doors) =>
    lanes
      .choose(near, some)
      .map(({ rail, door }) => `${rail.index}${door.rail}`)
      .join(' ');
  return { rails, doors, lanes, show };
}

for (const [title, ours, theirs, failures, expected] of [
  ['NICs of one subnet pair off', 'aaaa', 'aaaa', '', '00 11 22 33'],
  ['the side with fewer NICs uses each again', 'aa', 'aaaa', '', '00 11 02 13'],
  ['NICs pair by subnet', 'abc', 'cab', '', '20 01 12'],
  ['a NIC with no partner in its subnet is left out', 'ab', 'bz', '', '10'],
  ['with no subnet in common, routers are taken to join them all', 'ab', 'yz', '', '00 11'],
  ['both ends of a failed pair are avoided', 'aaa', 'aaa', '11', '00 02 20'],
  ['a failure that a retired NIC explains costs no other', 'aaa', 'aaa', '11 12', '00 02 20'],
  ["the peer's only NIC is tried with another of ours", 'aa', 'a', '00', '10'],
  ['and given up after that', 'aaa', 'a', '00 10', ''],
  ['our only NIC is kept', 'a', 'aa', '00', '01'],
  ['a single pair has no substitute', 'a', 'a', '00', ''],
  ['nor does a NIC of another subnet make one', 'ab', 'a', '00', ''],
]) {
  test(title, (t) => {
    const { rails, lanes, show } = between(ours, theirs);
    show();
    for (const [rail, remote] of failures.split(' ').filter(Boolean))
      lanes.onFailure(rails[rail], Number(remote));
    t.is(show(), expected);
    t.is(lanes.forPackets(rails[0], 0) === undefined, expected === '');
  });
}

test('a farther NIC serves where the near ones do not reach a door', (t) => {
  const { rails, doors, lanes, show } = between('abcd', 'abc');
  t.is(show([rails[0]], [doors[2]]), '22');
  t.deepEqual(lanes.reachable([rails[3]]), [rails[0]]);
});

test('a pair that has failed is never chosen again', (t) => {
  const side = fc.string({ unit: fc.constantFrom('a', 'b', 'c'), minLength: 1, maxLength: 4 });
  const property = fc.property(side, side, fc.infiniteStream(fc.nat()), (ours, theirs, picks) => {
    const { rails, doors, lanes } = between(ours, theirs);
    const failed = new Set();
    for (let chosen; (chosen = lanes.choose(rails, doors)).length > 0;) {
      t.false(chosen.some(({ rail, door }) => failed.has(`${rail.index} ${door.rail}`)));
      const { rail, door } = chosen[picks.next().value % chosen.length];
      failed.add(`${rail.index} ${door.rail}`);
      lanes.onFailure(rail, door.rail);
    }
    t.true(failed.size > 0 && failed.size < ours.length + theirs.length);
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});
