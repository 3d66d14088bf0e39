import test from 'ava';
import fc from 'fast-check';
import { breakpoints, reach, select } from '../../dist/selection/select.js';

const query = { operation: 'put', local: 'host', remote: 'cuda', locality: 'local' };

const candidate = (transport, latency, bandwidth, more) => ({
  transport,
  cost: { latency, bandwidth },
  minBytes: 0,
  lastResort: false,
  ...more,
});
const control = candidate('control', 0, 1e9, { lastResort: true });
const known = [
  control,
  candidate('quick', 1, 100),
  candidate('wide', 10, 1000),
  candidate('bulk', 0, 1e6, { minBytes: 1e6 }),
];
const chosen = (size, rules = []) => select(known, query, size, rules).chosen.transport;

test('cost decides, and the last resort serves only where nothing else can', (t) => {
  t.deepEqual(
    [0, 999, 1001, 1e6].map((size) => chosen(size)),
    ['quick', 'quick', 'wide', 'bulk'],
  );
  t.is(select([control, known[3]], query, 8, []).chosen, control);
});

test('a rule decides only if every condition holds', (t) => {
  const under = (when) => chosen(8, [{ when, prefer: ['wide'] }]);
  const holding = [{}, { operation: 'put' }, { memory: 'host' }, { memory: 'cuda' }];
  for (const when of [...holding, { minSize: 8, maxSize: 8, locality: 'local' }]) {
    t.is(under(when), 'wide');
  }
  const failing = [{ operation: 'get' }, { memory: 'neuron' }, { minSize: 9 }, { maxSize: 7 }];
  for (const when of [...failing, { operation: 'put', locality: 'remote' }]) {
    t.is(under(when), 'quick');
  }
});

test('a rule whose transports cannot serve gives way to the next', (t) => {
  const rules = [['absent', 'bulk'], ['absent', 'wide', 'quick'], ['quick']].map((prefer) => ({
    when: {},
    prefer,
  }));
  t.deepEqual(select(known, query, 8, rules), { chosen: known[2], rule: 1 });
});

test('the answer changes only at a breakpoint, and first just past the reach', (t) => {
  const LIMIT = 400;
  const names = fc.constantFrom('a', 'b', 'c');
  const size = fc.nat(LIMIT);
  const candidates = fc
    .tuple(names, fc.nat(60), fc.integer({ min: 1, max: 9 }), fc.oneof(fc.constant(0), size))
    .map(([name, latency, bandwidth, minBytes]) =>
      candidate(name, latency, bandwidth, { minBytes }),
    );
  const rule = fc.record({
    when: fc.record({ minSize: size, maxSize: size }, { requiredKeys: [] }),
    prefer: fc.array(names, { maxLength: 2 }),
  });
  const few = (items) => fc.array(items, { maxLength: 4 });
  const property = fc.property(few(candidates), few(rule), (others, rules) => {
    const all = [...others, control];
    const at = (bytes) => select(all, query, bytes, rules).chosen;
    const sizes = Array.from({ length: LIMIT }, (_, i) => i + 1);
    const changes = sizes.filter((bytes) => at(bytes) !== at(bytes - 1));
    const points = breakpoints(all, rules);
    return (
      changes.every((bytes) => points.includes(bytes)) &&
      Math.min(reach(all, query, rules), LIMIT) === (changes[0] ?? LIMIT + 1) - 1
    );
  });
  t.notThrows(() => fc.assert(property, { seed: 1, numRuns: 500 }));
});
