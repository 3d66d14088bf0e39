import assert from 'node:assert/strict';
import { sameBytes, staysPending } from '../bytes/assertions.js';
import { withPromise } from '../harness/rule.js';
import { MIXED, nth, receiveNth, sendSeries } from './series.js';

const COUNT = 21;

export const handlers = withPromise('A handler gets its tag in order, ahead of any receive.', [
  {
    name: 'a handler gets queued and new messages of every size, until it unsubscribes',
    core: MIXED,
    async origin(side) {
      const queued = await sendSeries(side, COUNT, () => 5);
      await side.peer.flush();
      await side.meet();
      await Promise.all([...queued, ...(await sendSeries(side, COUNT, () => 5))]);
      await side.meet();
      await side.peer.send(nth(2), { tag: 5 });
    },
    async target({ peer, meet }) {
      await meet();
      const seen: Buffer[] = [];
      let unsubscribe!: () => void;
      const handled = new Promise<void>((resolve) => {
        unsubscribe = peer.onMessage(5, ({ data }) => {
          if (seen.push(Buffer.from(data)) === 2 * COUNT) resolve();
        });
      });
      const last = receiveNth(peer, 2, 5);
      await Promise.race([handled, last]);
      await staysPending(last, 'a receive behind a handler');
      unsubscribe();
      await Promise.all([last, meet()]);
      assert.equal(seen.length, 2 * COUNT);
      for (const [i, data] of seen.entries()) sameBytes(data, nth(i % COUNT), `message ${i}`);
    },
  },
  {
    name: 'a handler may answer from inside its call',
    async origin({ peer }) {
      for (let i = 0; i < 10 * COUNT; i++) {
        await peer.send(nth(i), { tag: 1 });
        await receiveNth(peer, i, 2);
      }
    },
    async target({ peer }) {
      const answers: Promise<void>[] = [];
      await new Promise<void>((resolve) => {
        peer.onMessage(1, ({ data }) => {
          if (answers.push(peer.send(Buffer.from(data), { tag: 2 })) === 10 * COUNT) resolve();
        });
      });
      await Promise.all(answers);
    },
  },
]);
