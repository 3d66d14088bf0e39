import { deepStrictEqual, ok } from 'node:assert';
import test from 'ava';
import fc from 'fast-check';
import { ListPlace } from '../../dist/memory/places.js';
import { chunks, gathering, scattering, shifted } from '../../dist/transfer/plans.js';

const plans = fc.integer({ min: 1, max: 12 }).chain((count) => {
  const table = fc.option(fc.uint32Array({ minLength: count, maxLength: count }), {
    nil: undefined,
  });
  return fc.record({
    count: fc.constant(count),
    pieceBytes: fc.integer({ min: 1, max: 20 }),
    targetOffset: fc.maxSafeNat().map((n) => n % 2 ** 40),
    targetPages: table,
    sourceOffset: fc.nat(),
    sourcePages: table,
  });
});

/** Each byte's target and source, in order. */
function moves({ count, pieceBytes, targetOffset, targetPages, sourceOffset, sourcePages }) {
  return Array.from({ length: count * pieceBytes }, (_, i) => {
    const piece = Math.floor(i / pieceBytes);
    const at = (pages) => (pages ? pages[piece] : piece) * pieceBytes + (i % pieceBytes);
    return [targetOffset + at(targetPages), sourceOffset + at(sourcePages)];
  });
}

const holds = (t, property) => t.notThrows(() => fc.assert(property, { seed: 1, numRuns: 500 }));

test("a plan's chunks move the same bytes, each within the limits", (t) => {
  const limit = fc.integer({ min: 1, max: 100 });
  const check = (plan, maxBytes, maxPieces) => {
    const parts = [...chunks(plan, maxBytes, maxPieces)];
    deepStrictEqual(parts.flatMap(moves), moves(plan));
    for (const { count, pieceBytes } of parts) {
      ok(count > 0 && pieceBytes > 0 && count <= maxPieces && count * pieceBytes <= maxBytes);
    }
  };
  holds(t, fc.property(plans, limit, limit, check));
});

test('gathering into a buffer and scattering from it is the plan, wherever it is shifted', (t) => {
  const check = (plan, start, target, source) => {
    const buffer = new Map(moves(gathering(plan, start)));
    deepStrictEqual(
      moves(scattering(plan, start)).map(([to, at]) => [to + target, buffer.get(at) + source]),
      moves(shifted(plan, target, source)),
    );
  };
  holds(t, fc.property(plans, fc.nat(), fc.nat(3), fc.nat(3), check));
});

test('a list covers any range with exactly its bytes, empty pieces or not', (t) => {
  const bytesOf = ({ place, offset, byteLength }) =>
    Array.from({ length: byteLength }, (_, i) => `${place.name} ${offset + i}`);
  const check = (lengths, a, b) => {
    const spans = lengths.map((byteLength, name) => ({
      place: { name },
      offset: name,
      byteLength,
    }));
    const all = spans.flatMap(bytesOf);
    const [start, end] = [a, b].map((n) => n % (all.length + 1)).sort((x, y) => x - y);
    const found = [];
    for (const part of new ListPlace(spans).cover(start, end - start)) {
      ok(part.byteLength > 0 && part.skipped === found.length);
      found.push(...bytesOf(part));
    }
    deepStrictEqual(found, all.slice(start, end));
  };
  holds(t, fc.property(fc.array(fc.nat(4)), fc.nat(), fc.nat(), check));
});
