import test from 'ava';
import { Arrival } from '../../dist/messages/arrival.js';
import { Flows } from '../../dist/messages/flows.js';
import { Receive } from '../../dist/messages/receive.js';

const TAG = 3;

function rig() {
  const dropped = [];
  const flows = new Flows({
    targetFor() {},
    deliverNow: ({ inline }, receive) => (receive.succeed(String(inline)), true),
    drop: ({ inline }, error) => dropped.push([String(inline), error?.code]),
  });
  function arrive(number, text, cut = false, follows = false) {
    flows.arrive(new Arrival(TAG, text.length, Buffer.from(text)), { number, cut, follows });
  }
  /** Gives a list that fills with the stream's chunks, up to the empty one that ends it. */
  function read(side) {
    const chunks = [];
    const next = () => flows.matcher.post(new Receive(flows.flowOf(side).id, take, () => {}));
    const take = (chunk) => (chunks.push(chunk), chunk && next());
    next();
    return chunks;
  }
  return { flows, dropped, arrive, read, open: () => flows.open(TAG) };
}

test('the nth stream on a tag reads the nth one of the peer', (t) => {
  const { arrive, read, open } = rig();
  arrive(1, 'second');
  arrive(0, 'first');
  const [first, second] = [open(), open()];
  t.deepEqual([read(second), read(first)], [['second'], ['first']]);
});

test('a destroyed stream refuses the rest of its bytes, and the next sees none of them', (t) => {
  const { flows, dropped, arrive, read, open } = rig();
  arrive(0, 'queued');
  flows.close(open(), false);
  const chunks = read(open());
  arrive(0, 'late');
  arrive(1, 'own');
  t.deepEqual(chunks, ['own']);
  t.deepEqual(dropped, [
    ['queued', 'HAWSER_ABORTED'],
    ['late', 'HAWSER_ABORTED'],
  ]);
});

for (const end of ['whole', 'cut']) {
  test(`a reader learns that its stream ended ${end}`, (t) => {
    const { flows, arrive, read, open } = rig();
    const side = open();
    arrive(0, 'a');
    arrive(0, '', end === 'cut');
    t.deepEqual([read(side), flows.flowOf(side).end], [['a', ''], end]);
  });
}

test('a stream that is cut before its first byte holds none of the window', (t) => {
  const { flows, dropped, arrive, open } = rig();
  arrive(0, '', true);
  t.deepEqual(dropped, [['', undefined]]);
  t.like(flows.flowOf(open()), { end: 'cut', begun: false });
});

for (const early of [true, false]) {
  const when = early ? 'has come already' : 'comes later';
  test(`a second stream reads the reply to a first that only wrote, if it ${when}`, (t) => {
    const { flows, arrive, read, open } = rig();
    const request = open();
    flows.label(request, false);
    flows.finish(request);
    if (early) arrive(0, 'reply');
    const chunks = read(open());
    if (!early) arrive(0, 'reply');
    t.deepEqual([chunks, open().number], [['reply'], 1]);
  });
}

test('a stream that has written a request does not read the reply to an earlier one', (t) => {
  const { flows, arrive, read, open } = rig();
  const [first, second] = [open(), open()];
  flows.label(first, false);
  flows.finish(first);
  flows.label(second, false);
  const chunks = read(second);
  arrive(0, 'stale');
  t.deepEqual(chunks, []);
});

test('one stream reads the reply that the peer writes with its second', (t) => {
  const { arrive, read, open } = rig();
  const chunks = read(open());
  arrive(1, 'reply', false, true);
  t.deepEqual([chunks, open().number], [['reply'], 2]);
});

test('a stream does not read a later one that is no reply', (t) => {
  const { arrive, read, open } = rig();
  const chunks = read(open());
  arrive(1, 'other');
  t.deepEqual([chunks, read(open())], [[], ['other']]);
});

test('a label follows only a stream that read to its end and wrote nothing', (t) => {
  const { flows, arrive, read, open } = rig();
  const first = open();
  arrive(0, '');
  read(first);
  const second = open();
  t.false(flows.label(second, false).follows);
  flows.close(first, true);
  t.true(flows.label(second, false).follows);
  flows.label(first, false);
  t.false(flows.label(second, false).follows);
});
