import { deepStrictEqual } from 'node:assert';
import test from 'ava';
import fc from 'fast-check';
import { ANY_TAG, TagQueue } from '../../dist/messages/tag-queue.js';

const TAGS = [ANY_TAG, 0, 1, 2 ** 32 - 1];
const steps = fc.record({
  action: fc.constantFrom('push', 'push', 'push', 'remove', 'remove', 'take'),
  tag: fc.constantFrom(...TAGS),
  index: fc.nat(),
});

test('a tag queue answers as a plain list would', (t) => {
  const property = fc.property(fc.array(steps, { maxLength: 100, size: 'max' }), (list) => {
    const queue = new TagQueue();
    const entries = [];
    let model = [];
    for (const [id, { action, tag, index }] of list.entries()) {
      if (action === 'push') {
        model.push({ id, tag });
        entries.push(queue.push(tag, model.at(-1)));
      } else if (action === 'take') {
        deepStrictEqual(
          queue.take(tag),
          model.filter((item) => item.tag === tag),
        );
        model = model.filter((item) => item.tag !== tag);
      } else if (entries.length > 0) {
        // Perhaps for the second time.
        const entry = entries[index % entries.length];
        queue.remove(entry);
        model = model.filter((item) => item !== entry.item);
      }
      deepStrictEqual(queue.oldest?.item, model[0]);
      for (const each of TAGS) {
        const meets = (item) => each === ANY_TAG || item.tag === ANY_TAG || item.tag === each;
        deepStrictEqual(
          queue.oldestOf(each)?.item,
          model.find((item) => item.tag === each),
        );
        deepStrictEqual(queue.overlaps(each), model.some(meets));
      }
    }
    deepStrictEqual(queue.take(), model);
  });
  t.notThrows(() => fc.assert(property, { seed: 1, numRuns: 200 }));
});

test('items that are put back, in any order, return to their places', (t) => {
  const tags = fc.array(fc.nat(2), { minLength: 1, maxLength: 30 });
  const property = fc.property(tags, fc.array(fc.nat()), (list, picks) => {
    const queue = new TagQueue();
    const entries = list.map((tag, item) => queue.push(tag, item));
    const picked = new Set(picks.map((pick) => entries[pick % entries.length]));
    for (const entry of picked) queue.remove(entry);
    for (const { item, sequence } of picked) queue.push(list[item], item, sequence);
    const items = [...list.keys()];
    deepStrictEqual(
      queue.take(0),
      items.filter((item) => list[item] === 0),
    );
    deepStrictEqual(
      queue.take(),
      items.filter((item) => list[item] !== 0),
    );
  });
  t.notThrows(() => fc.assert(property, { seed: 1, numRuns: 200 }));
});
