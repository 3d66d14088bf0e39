// Both caches against a model: owners that allocate, free and die, and an importer that transfers.
import assert from 'node:assert/strict';
import test from 'ava';
import fc from 'fast-check';
import { Holdings } from '../dist/holdings.js';
import { MappingCache } from '../dist/mapping-cache.js';

const overlap = (a, b) => a.base < b.base + BigInt(b.size) && b.base < a.base + BigInt(a.size);
const pick = (list, n) => list[n % list.length];

class World {
  lastId = 0;
  leases = [];
  /** The model: what is open, the least recently released first. */
  open = [];
  /** What the model and the cache have closed since they were last compared. */
  doomed = [];
  closed = [];

  constructor(limits, remember) {
    this.limits = limits;
    this.remember = remember;
    this.owners = [this.newOwner(), this.newOwner()];
    this.cache = new MappingCache({
      ...limits,
      close: (mapping) => this.closed.push(mapping),
      isConflict: (error) => error === 'in the way',
    });
  }

  newOwner() {
    return {
      name: `owner ${++this.lastId}`,
      blocks: [],
      sent: new Set(),
      holdings: new Holdings(this.remember),
    };
  }

  /** Whatever it overlaps was freed with no word to the importer. */
  allocate(owner, base, size, uuid) {
    const id = ++this.lastId;
    const block = { id, uuid: `gpu ${uuid}`, base: BigInt(base), size, handle: `handle ${id % 2}` };
    owner.blocks = [...owner.blocks.filter((other) => !overlap(other, block)), block];
  }

  free(owner, n) {
    const block = pick(owner.blocks, n);
    if (block === undefined) return;
    owner.blocks = owner.blocks.filter((other) => other !== block);
    owner.holdings.forget(block);
    this.cache.forget(owner.name, block.id, block.base);
    this.drop((mapping) => mapping.block === block);
  }

  die(owner) {
    this.cache.forgetOwner(owner.name);
    this.drop((mapping) => mapping.owner === owner);
    this.owners[this.owners.indexOf(owner)] = this.newOwner();
  }

  transfer(owner, n, device, refusals) {
    const block = pick(owner.blocks, n);
    if (block === undefined) return;
    const carried = owner.holdings.grant(block);
    assert.equal(carried, !this.remember || !owner.sent.has(block));
    assert(owner.holdings.hasKey(block));
    owner.sent.add(block);

    this.drop((each) => each.owner === owner && each.block !== block && overlap(each.block, block));
    const twins = this.open.filter((each) => each.block === block && !each.dropped);
    const currentMappings = this.cache.currentMappings(
      owner.name,
      carried ? block : { ...block, handle: undefined },
    );
    assert.deepEqual(new Set(currentMappings.map(({ mapping }) => mapping)), new Set(twins));

    const hit = twins.find((each) => each.device === device);
    const fresh = { owner, block, device, users: 0 };
    let tries = 0;
    const open = () => {
      assert.equal(hit, undefined);
      if (tries > 0)
        this.drop(
          (each) => each.users === 0 && (tries > 1 ? each.owner === owner : each.block === block),
        );
      this.compare();
      if (tries++ < refusals) throw 'in the way';
      return fresh;
    };
    if (hit === undefined && refusals === 3) {
      assert.throws(() => this.cache.acquire(owner.name, block, device, open), /^in the way$/);
    } else {
      const entry = this.cache.acquire(owner.name, block, device, open);
      assert.equal(entry.mapping, hit ?? fresh);
      if (hit === undefined) this.open.push(fresh);
      entry.mapping.users++;
      this.leases.push(entry);
      if (hit === undefined) this.trim();
    }
    owner.holdings.release(block);
    assert(!owner.holdings.hasKey(block));
  }

  finish(_, n) {
    const [entry] = this.leases.splice(n % this.leases.length, 1);
    if (entry === undefined) return;
    this.cache.release(entry);
    const { mapping } = entry;
    if (--mapping.users > 0) return;
    this.open = [...this.open.filter((each) => each !== mapping), mapping];
    if (mapping.dropped) this.drop(() => false);
    else this.trim();
  }

  drop(condition) {
    for (const mapping of this.open) mapping.dropped ||= condition(mapping);
    const gone = this.open.filter(({ dropped, users }) => dropped && users === 0);
    this.open = this.open.filter((mapping) => !gone.includes(mapping));
    this.doomed.push(...gone);
  }

  get bytes() {
    return this.open.reduce((sum, { block }) => sum + block.size, 0);
  }

  trim() {
    for (const oldest of this.open.filter(({ users }) => users === 0)) {
      const over = this.open.length > this.limits.maxEntries || this.bytes > this.limits.maxBytes;
      if (over) this.drop((each) => each === oldest);
    }
  }

  /** Exactly what the model closed has been closed, once. */
  compare() {
    assert.equal(this.closed.length, this.doomed.length);
    for (const mapping of this.doomed.splice(0)) assert(this.closed.includes(mapping));
    this.closed = [];
    const { mappings, mappedBytes } = this.cache.counters;
    assert.deepEqual([mappings, mappedBytes], [this.open.length, this.bytes]);
  }
}

const step = (name, ...values) => fc.tuple(fc.constant(name), fc.nat(1), ...values);
const steps = fc.oneof(
  { weight: 4, arbitrary: step('allocate', fc.nat(30), fc.integer({ min: 1, max: 8 }), fc.nat(1)) },
  {
    weight: 9,
    arbitrary: step('transfer', fc.nat(9), fc.nat(1), fc.constantFrom(0, 0, 0, 1, 2, 3)),
  },
  { weight: 8, arbitrary: step('finish', fc.nat(9)) },
  { weight: 2, arbitrary: step('free', fc.nat(9)) },
  { weight: 1, arbitrary: step('die') },
);
const limits = fc.record({
  maxEntries: fc.constantFrom(0, 2, 4, 99),
  maxBytes: fc.constantFrom(0, 12, 999),
});

test('the caches do as their model does, and leave nothing open', (t) => {
  const seen = new Set();
  fc.assert(
    fc.property(
      limits,
      fc.boolean(),
      fc.array(steps, { maxLength: 150, size: 'max' }),
      (bounds, remember, script) => {
        const world = new World(bounds, remember);
        for (const [name, owner, ...values] of script) {
          world[name](world.owners[owner], ...values);
          world.compare();
        }
        for (const owner of [...world.owners]) world.die(owner);
        while (world.leases.length > 0) world.finish(undefined, 0);
        world.compare();
        assert.equal(world.cache.counters.mappings, 0);
        for (const [name, count] of Object.entries(world.cache.counters)) if (count) seen.add(name);
      },
    ),
    { seed: 1, numRuns: 500 },
  );
  t.deepEqual([...seen].sort(), [
    'evictedMappings',
    'mappingHits',
    'mappingMisses',
    'staleMappings',
  ]);
});

test('a hit needs the same handle as well as the same id', (t) => {
  const closed = [];
  const close = (mapping) => closed.push(mapping);
  const cache = new MappingCache({ maxEntries: 9, maxBytes: 99, close, isConflict: () => false });
  for (const handle of ['old', 'old', 'new']) {
    const name = { id: 1, uuid: 'gpu', base: 0n, size: 8, handle };
    cache.release(cache.acquire('owner', name, 0, () => `${handle} after ${closed.length}`));
  }
  cache.forgetOwner('owner');
  t.deepEqual(closed, ['old after 0', 'new after 1']);
});
