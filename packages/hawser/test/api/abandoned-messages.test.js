import { randomBytes } from 'node:crypto';
import test from 'ava';
import { code, pair } from './pair.js';
import { stall } from './stall.js';
import { codeOf, outlivesGrace, turns } from './waiting.js';

const LONG = 6 << 20;
const DELAYS = [0, 1, 2, 3, 5, 8, 13, 21, 55];
const data = randomBytes(LONG);
const NEXT = Buffer.from('next');

for (const [transports, protocol] of [
  ['shm', 'long-read'],
  ['shm', 'long-cts'],
  ['tcp', 'long-cts'],
]) {
  const title = `${transports}, ${protocol}`;

  async function setUp(t) {
    const sides = await pair(t, { transports });
    const source = protocol === 'long-read' ? sides.user.allocate(LONG) : Buffer.alloc(LONG);
    const bytes = source.bytes ?? source;
    bytes.set(data);
    await Promise.all([sides.peer.send(source), sides.back.receive()]);
    t.is(sides.user.stats().transports[transports].protocols[protocol], 1);
    /** Resolves once what was sent before is queued at the receiver. */
    const announced = async () => {
      await sides.peer.send(NEXT, { tag: 9 });
      await sides.back.receive({ tag: 9 });
    };
    return { ...sides, source, bytes, announced };
  }

  test.serial(
    `${title}: a receive that has not heard of the abort takes the next message`,
    async (t) => {
      const { peer, back, source, bytes, announced } = await setUp(t);
      const giveUp = new AbortController();
      const sent = peer.send(source, { signal: giveUp.signal });
      await announced();
      const { resume } = stall(t, back);
      giveUp.abort();
      await t.throwsAsync(sent, code('ABORTED'));
      bytes.fill(0xdd);
      const received = back.receive();
      t.true(await outlivesGrace(peer));
      resume();
      await peer.send(NEXT);
      t.true(NEXT.equals((await received).data));
      await t.throwsAsync(peer.flush(), code('ABORTED'));
    },
  );

  test.serial(
    `${title}: whenever a send is abandoned, it arrives whole or not at all`,
    async (t) => {
      const { peer, back, source, bytes } = await setUp(t);
      const outcomes = [];
      for (const delay of DELAYS) {
        bytes.set(data);
        const giveUp = new AbortController();
        const received = back.receive();
        const sent = codeOf(peer.send(source, { signal: giveUp.signal }));
        await turns(delay);
        giveUp.abort();
        outcomes.push(await sent);
        bytes.fill(0xdd);
        await peer.send(NEXT);
        let message = await received;
        if (message.byteLength === LONG || outcomes.at(-1) === undefined) {
          t.true(data.equals(message.data), `after ${delay} turns`);
          message = await back.receive();
        }
        t.true(NEXT.equals(message.data));
        t.is(await codeOf(peer.flush()), outcomes.at(-1));
      }
      t.is(outcomes[0], 'HAWSER_ABORTED');
    },
  );

  test.serial(
    `${title}: a receive that is aborted amid its fetch leaves the message queued`,
    async (t) => {
      const { peer, back, source, announced } = await setUp(t);
      let aborted = 0;
      for (const delay of DELAYS) {
        const sent = Promise.all([peer.send(source), peer.send(NEXT)]);
        await announced();
        const [into, giveUp] = [Buffer.alloc(LONG), new AbortController()];
        const received = codeOf(back.receive({ into, signal: giveUp.signal }));
        await turns(delay);
        giveUp.abort();
        if ((await received) === undefined) {
          t.true(data.equals(into));
        } else {
          aborted++;
          into.fill(0);
          t.true(data.equals((await back.receive()).data), `after ${delay} turns`);
          t.true(into.equals(Buffer.alloc(LONG)));
        }
        t.true(NEXT.equals((await back.receive()).data));
        await sent;
      }
      t.true(aborted > 0);
    },
  );
}
