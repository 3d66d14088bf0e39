import test from 'ava';
import fc from 'fast-check';
import { PieceList } from '../dist/transfer/piece-list.js';
import { pieces } from '../dist/transfer/plans.js';

const offset = fc.oneof(
  fc.nat(12),
  fc.nat(12).map((n) => n + 2 ** 33),
);
const piece = fc.tuple(offset, offset, fc.constantFrom(1, 2, 3, 4));

test('a list gives back the pieces that it was given, as pages or not', (t) => {
  const property = fc.property(fc.array(piece, { minLength: 1 }), (given) => {
    const list = new PieceList(...given[0]);
    for (const each of given.slice(1)) list.add(...each);
    const found = list
      .plans()
      .flatMap((plan) => [...pieces(plan)])
      .map((p) => [p.targetOffset, p.sourceOffset, p.pieceBytes]);
    return list.count === given.length && found.sort().join(' ') === given.toSorted().join(' ');
  });
  t.notThrows(() => fc.assert(property, { seed: 1, numRuns: 1000 }));
});
