import { deepStrictEqual } from 'node:assert';
import test from 'ava';
import fc from 'fast-check';
import { AnyPeer } from '../../dist/messages/any-peer.js';
import { Arrival } from '../../dist/messages/arrival.js';
import { Matcher } from '../../dist/messages/matcher.js';
import { Receive } from '../../dist/messages/receive.js';
import { ANY_TAG } from '../../dist/messages/tag-queue.js';
import { Cancellation } from '../../dist/progress/cancellation.js';
import { forAll } from '../fuzzing.js';
import { code, failure, turn } from '../stubs.js';

/** A message's `data` is its name. A long one is fetched until the test ends that. */
function peer(anyPeer = new AnyPeer()) {
  const dropped = [];
  const fetches = new Map();
  const succeed = ({ tag, name }, receive) => receive.succeed({ tag, data: name });
  const courier = {
    targetFor: (arrival, receive) => receive.target(arrival.byteLength),
    deliverNow: (arrival, receive) => arrival.whole && (succeed(arrival, receive), true),
    fetch(arrival, receive, _, onEnd) {
      const end = (quitter) => {
        fetches.delete(arrival.name);
        const requeued = onEnd(quitter);
        if (quitter === undefined) succeed(arrival, receive);
        else if (quitter === 'receiver' || !requeued) receive.fail(failure('ABORTED'));
        return requeued;
      };
      fetches.set(arrival.name, end);
      receive.cancellation?.onCancel(() => end('receiver'));
    },
    drop: ({ name }, error) => dropped.push(error ? `${name} ${error.code}` : name),
  };
  const matcher = new Matcher(courier, anyPeer);
  const arrive = (tag, name, byteLength = 1) =>
    matcher.arrive(Object.assign(new Arrival(tag, byteLength, Buffer.alloc(1)), { name }));
  return {
    anyPeer,
    matcher,
    dropped,
    arrive,
    arriveLong: (tag, name) => arrive(tag, name, 100),
    endFetch: (name, quitter) => fetches.get(name)(quitter),
    receive: (tag, more) => receiveFrom(matcher, tag, more),
    handle(tag, more) {
      const seen = [];
      const stop = matcher.subscribe(tag, ({ data }) => (seen.push(data), more?.(data)));
      return { seen, stop };
    },
  };
}

/** `got` becomes the message's name, or the error's code. */
function receiveFrom(queue, tag = ANY_TAG, { room } = {}) {
  const call = { got: undefined };
  const receive = new Receive(
    tag,
    ({ data }) => (call.got = data),
    (error) => (call.got = error.code),
  );
  if (room !== undefined) receive.into = { span: () => ({ byteLength: room }) };
  receive.cancellation = new Cancellation('receive', undefined);
  call.abort = () => receive.cancellation.cancel(failure('ABORTED'));
  queue.post(receive);
  return call;
}

const got = (...calls) => calls.map((call) => call.got);

test.serial('a receive takes the oldest message with its tag, or with any', (t) => {
  const { arrive, receive } = peer();
  ['a', 'b', 'c', 'd'].forEach((name, i) => arrive(i % 2, name));
  t.deepEqual(got(receive(1), receive(), receive(1), receive(1)), ['b', 'a', 'd', undefined]);
});

test.serial('a message goes to the oldest receive, from its own peer or from any', (t) => {
  const { anyPeer, arrive, receive } = peer();
  const calls = [receive(2), receiveFrom(anyPeer, 1), receive(), receiveFrom(anyPeer), receive(1)];
  for (const name of 'abcd') arrive(1, name);
  t.deepEqual(got(...calls), [undefined, 'a', 'b', 'c', 'd']);
});

test.serial('receives from any peer take messages in their order of arrival, each once', (t) => {
  const left = peer();
  const right = peer(left.anyPeer);
  right.arrive(1, 'a');
  left.arrive(1, 'b');
  right.arrive(1, 'c');
  right.matcher.end(failure('PEER_LOST'));
  const calls = [receiveFrom(left.anyPeer), left.receive(), receiveFrom(left.anyPeer)];
  t.deepEqual(got(...calls, right.receive()), ['a', 'b', 'c', 'HAWSER_PEER_LOST']);
});

test.serial('the context hears whether a receive from any peer is waiting', (t) => {
  const { anyPeer, arrive } = peer();
  const heard = [];
  anyPeer.onChange = (waiting) => heard.push(waiting);
  const [first] = [receiveFrom(anyPeer), receiveFrom(anyPeer)];
  first.abort();
  arrive(1, 'a');
  t.deepEqual(heard, [true, true, true, false]);
});

test.serial('closing the context fails its receives, and turns away every queued message', (t) => {
  const { anyPeer, arrive, dropped } = peer();
  const call = receiveFrom(anyPeer, 2);
  arrive(1, 'a');
  anyPeer.close(failure('CLOSED'));
  t.deepEqual([call.got, ...dropped], ['HAWSER_CLOSED', 'a HAWSER_CLOSED']);
});

test.serial('a receive that is too small fails, and leaves the message for the next', (t) => {
  const { arrive, receive } = peer();
  const early = receive(1, { room: 0 });
  arrive(1, 'a');
  const calls = [early, receive(1, { room: 0 }), receive(1, { room: 1 })];
  t.deepEqual(got(...calls), ['HAWSER_TRUNCATED', 'HAWSER_TRUNCATED', 'a']);
});

test.serial('discard drops the queued messages of one tag', (t) => {
  const { matcher, arrive, receive, dropped } = peer();
  ['a', 'b', 'c'].forEach((name, i) => arrive(i % 2, name));
  t.is(matcher.discard(0), 2);
  t.deepEqual(
    [dropped, got(receive(), receive())],
    [
      ['a', 'c'],
      ['b', undefined],
    ],
  );
});

test.serial('once closed, a matcher turns messages and handlers away', (t) => {
  const { matcher, arrive, receive, handle, dropped } = peer();
  const waiting = receive(2);
  arrive(1, 'a');
  matcher.close(failure('CLOSED'));
  arrive(1, 'b');
  t.deepEqual(dropped, ['a HAWSER_CLOSED', 'b HAWSER_CLOSED']);
  t.deepEqual(got(waiting, receive()), ['HAWSER_CLOSED', 'HAWSER_CLOSED']);
  t.throws(() => handle(1), code('CLOSED'));
});

test.serial('an aborted fetch puts its message back in its place', (t) => {
  const { arrive, arriveLong, receive, endFetch } = peer();
  arriveLong(1, 'long');
  const aborted = receive(1);
  arrive(1, 'short');
  aborted.abort();
  const calls = [receive(1), receive(1)];
  endFetch('long');
  t.deepEqual(got(aborted, ...calls), ['HAWSER_ABORTED', 'long', 'short']);
});

test.serial('a receive whose message is withdrawn waits again in its place', (t) => {
  const { anyPeer, arrive, arriveLong, receive, endFetch } = peer();
  const calls = [receiveFrom(anyPeer, 1), receive(1)];
  arriveLong(1, 'long');
  t.true(endFetch('long', 'sender'));
  arrive(1, 'a');
  arrive(1, 'b');
  t.deepEqual(got(...calls), ['a', 'b']);
});

for (const [quitter, receiveTag, laterTag, goesBack] of [
  ['receiver', 1, 1, false],
  ['receiver', 1, 2, true],
  ['sender', 1, 1, false],
  ['sender', 1, 2, true],
  ['sender', ANY_TAG, 2, false],
]) {
  const later = laterTag === 1 ? 'its tag' : 'another tag';
  const whose = receiveTag === ANY_TAG ? 'a receive of any tag' : 'a receive of one tag';
  const outcome = goesBack ? 'the other side waits again' : 'both sides fail';
  test.serial(`if the ${quitter} quits ${whose} after a match on ${later}, ${outcome}`, (t) => {
    const { arrive, arriveLong, receive, endFetch } = peer();
    receive(receiveTag);
    arriveLong(1, 'long');
    receive(laterTag);
    arrive(laterTag, 'later');
    t.is(endFetch('long', quitter), goesBack);
  });
}

for (const [obstacle, arrange, contested] of [
  ['a queued message of its tag', (side) => side.arrive(1, 'a'), true],
  ['a queued message of another tag', (side) => side.arrive(2, 'a'), false],
  ['a receive of any tag', (side) => side.receive(), true],
  ['a receive from any peer', (side) => receiveFrom(side.anyPeer, 1), true],
  ['a handler of its tag', (side) => side.handle(1), true],
  ['a handler of another tag', (side) => side.handle(2), false],
  ['a fetch', (side) => (side.receive(1), side.arriveLong(1, 'a')), true],
]) {
  test.serial(
    `with ${obstacle}, a receive ${contested ? 'may not' : 'may'} bypass the queue`,
    (t) => {
      const side = peer();
      arrange(side);
      t.is(side.matcher.isUncontested(1), !contested);
    },
  );
}

test.serial(
  'a handler gets queued messages ahead of any receive, after subscribing has returned',
  async (t) => {
    const { arrive, receive, handle } = peer();
    arrive(1, 'a');
    arrive(2, 'other');
    const { seen } = handle(1);
    const calls = [receive(1), receive()];
    arrive(1, 'b');
    t.deepEqual(seen, []);
    await turn();
    t.deepEqual(
      [seen, got(...calls)],
      [
        ['a', 'b'],
        [undefined, 'other'],
      ],
    );
    t.throws(() => handle(1), code('INVALID_ARGUMENT'));
  },
);

test.serial('short messages wait for a handler behind a long one', async (t) => {
  const { arrive, arriveLong, handle, endFetch } = peer();
  const { seen } = handle(1);
  arriveLong(1, 'long');
  arrive(1, 'short');
  await turn();
  t.deepEqual(seen, []);
  endFetch('long');
  await turn();
  t.deepEqual(seen, ['long', 'short']);
});

test.serial('a handler that unsubscribes itself leaves the rest to receives', async (t) => {
  const { arrive, receive, handle } = peer();
  const { seen, stop } = handle(1, () => stop());
  const waiting = receive(1);
  for (const name of 'abc') arrive(1, name);
  await turn();
  t.deepEqual([seen, got(waiting, receive(1))], [['a'], ['b', 'c']]);
});

test.serial('unsubscribing during a fetch keeps the order', async (t) => {
  const { arrive, arriveLong, receive, handle, endFetch } = peer();
  const { seen, stop } = handle(1);
  const calls = [receive(1), receive(1)];
  arriveLong(1, 'long');
  arrive(1, 'short');
  await turn();
  stop();
  endFetch('long');
  await turn();
  t.deepEqual([seen, got(...calls)], [[], ['long', 'short']]);
});

test.serial('unsubscribing twice leaves a later handler alone', async (t) => {
  const { arrive, handle } = peer();
  const first = handle(1);
  first.stop();
  const second = handle(1);
  first.stop();
  arrive(1, 'a');
  await turn();
  t.deepEqual([first.seen, second.seen], [[], ['a']]);
});

const steps = fc.array(
  fc.record({
    step: fc.constantFrom('arrive', 'arrive', 'receive', 'any peer', 'abort', 'handler'),
    side: fc.nat(1),
    tag: fc.nat(2),
    anyTag: fc.boolean(),
    index: fc.nat(),
  }),
  { maxLength: 40, size: 'max' },
);

test.serial(
  'two peers match as one plain list of messages and one of receives would',
  async (t) => {
    const run = async (list) => {
      const sides = [peer()];
      sides.push(peer(sides[0].anyPeer));
      const handlers = new Map();
      const calls = [];
      let messages = [];
      const matches = (call, { side, tag }) =>
        call.expected === undefined && (call.side ?? side) === side && (call.tag ?? tag) === tag;
      for (const [name, { step, side, tag, anyTag, index }] of list.entries()) {
        const key = `${side} ${tag}`;
        if (step === 'arrive') {
          sides[side].arrive(tag, name);
          messages.push({ name, side, tag, key });
        } else if (step === 'abort') {
          const call = calls[index % calls.length];
          call?.actual.abort();
          if (call) call.expected ??= 'HAWSER_ABORTED';
        } else if (step !== 'handler') {
          const call = {
            side: step === 'receive' ? side : undefined,
            tag: anyTag ? undefined : tag,
          };
          call.actual = receiveFrom(
            sides[side][step === 'receive' ? 'matcher' : 'anyPeer'],
            call.tag,
          );
          calls.push(call);
        } else if (handlers.has(key)) {
          handlers.get(key).stop();
          handlers.delete(key);
        } else handlers.set(key, { ...sides[side].handle(tag), expected: [] });
        messages = messages.filter((message) => {
          const handler = handlers.get(message.key);
          const call = handler ? undefined : calls.find((each) => matches(each, message));
          handler?.expected.push(message.name);
          if (call) call.expected = message.name;
          return !handler && !call;
        });
        while ([...handlers.values()].some(({ seen, expected }) => seen.length < expected.length))
          await turn();
        for (const { actual, expected } of calls) deepStrictEqual(actual.got, expected);
        for (const { seen, expected } of handlers.values()) deepStrictEqual(seen, expected);
      }
    };
    await t.notThrowsAsync(forAll(200, steps, run));
  },
);
