import test from 'ava';
import fc from 'fast-check';
import { PassingMap } from '../dist/progress/passing-map.js';

test('a passing map holds what a Map does, however often it moves', (t) => {
  const step = fc.tuple(fc.boolean(), fc.nat(20));
  fc.assert(
    fc.property(fc.array(step, { minLength: 3000, maxLength: 3000 }), (steps) => {
      const [map, model] = [new PassingMap(), new Map()];
      const [seen, expected] = [[], []];
      for (const [index, [sets, key]] of steps.entries()) {
        for (const [each, log] of [
          [map, seen],
          [model, expected],
        ]) {
          if (sets) each.set(key, index);
          else log.push(each.delete(key));
          log.push(each.size, each.has(key), each.get(20 - key));
        }
      }
      t.deepEqual(seen, expected);
      t.deepEqual(map.drain(), [...model.values()]);
      t.is(map.size, 0);
    }),
    { seed: 1, numRuns: 3, endOnFailure: true },
  );
});
