import { randomBytes } from 'node:crypto';
import test from 'ava';
import { MESSAGE_OVERHEAD } from '../../dist/channel/packets.js';
import { spanOf } from '../../dist/memory/places.js';
import { AnyPeer } from '../../dist/messages/any-peer.js';
import { encodeEnvelope } from '../../dist/messages/envelope.js';
import { Inbox } from '../../dist/messages/inbox.js';
import { Receive } from '../../dist/messages/receive.js';
import { Cancellation } from '../../dist/progress/cancellation.js';
import { Deferred } from '../../dist/progress/waiting.js';
import { code, deliver, stubChannels, stubLink, turn, watch } from '../stubs.js';

const WINDOW = 4096;
const LONG = 64;

function rig() {
  const channels = stubChannels(stubLink({ core: { messageWindow: WINDOW } }));
  const { main } = channels;
  const inbox = new Inbox(channels, new AnyPeer(), undefined, {});
  inbox.open();
  const announce = (envelope) =>
    inbox.onEnvelope(main, 1, encodeEnvelope({ id: 0, source: '', ...envelope }));
  return {
    inbox,
    endpoint: main.endpoint,
    announce,
    announceLong: (withdrawable) =>
      announce({
        id: 5,
        protocol: 'long-cts',
        byteLength: LONG,
        inline: 0,
        source: 'stub',
        withdrawable,
      }),
    short: (bytes) => inbox.onMessage(main, 1, bytes, 0, bytes.length),
    answer: (word, bytes) => deliver(main, { type: 'reply', word, bytes }),
    receive({ into, signal } = {}) {
      const { promise, resolve, reject } = new Deferred();
      const receive = new Receive(1, resolve, reject);
      receive.cancellation = new Cancellation('receive', { signal });
      if (into) receive.into = { data: into, span: () => spanOf(into) };
      inbox.post(receive);
      return watch(promise);
    },
  };
}

for (const [what, misbehave] of [
  ['a fragment of no message', ({ inbox }) => inbox.onFragment(Buffer.of(1))],
  ['more than the window', ({ short }) => short(Buffer.alloc(WINDOW - MESSAGE_OVERHEAD + 1))],
  [
    'a fragment that is too long',
    ({ inbox, announce }) => {
      announce({ protocol: 'medium', byteLength: 2, inline: 2 });
      inbox.onFragment(Buffer.alloc(3));
    },
  ],
  [
    'a message inside another',
    ({ short, announce }) => {
      announce({ protocol: 'medium', byteLength: 2, inline: 2 });
      short(Buffer.of(1));
    },
  ],
]) {
  test(`${what} breaks the protocol`, (t) => {
    t.throws(() => misbehave(rig()), code('PROTOCOL'));
  });
}

test('credit goes back in quarters of the window, or sooner to a blocked sender', (t) => {
  const { inbox, endpoint, short, receive } = rig();
  const cost = WINDOW / 8;
  for (let i = 0; i < 8; i++) short(Buffer.alloc(cost - MESSAGE_OVERHEAD));
  for (let i = 0; i < 3; i++) receive();
  t.deepEqual(endpoint.takeHeads(), [`credit ${2 * cost}`]);
  inbox.window.onBlocked(2 * cost);
  t.deepEqual(endpoint.takeHeads(), []);
  inbox.window.onBlocked(2 * cost + 1);
  t.deepEqual(endpoint.takeHeads(), [`credit ${cost}`]);
});

test('a late answer does not reach the buffer of an aborted receive', async (t) => {
  const { endpoint, announceLong, answer, receive } = rig();
  const controller = new AbortController();
  const [into, data] = [Buffer.alloc(LONG), randomBytes(LONG)];
  announceLong(false);
  const aborted = receive({ into, signal: controller.signal });
  controller.abort();
  const next = receive();
  answer(1, data);
  answer(2, data);
  await turn();
  t.deepEqual([aborted.state, into], ['ABORTED', Buffer.alloc(LONG)]);
  t.like(next, { state: 'resolved', value: { data } });
  t.deepEqual(endpoint.takeHeads(), ['get 1', 'get 2', 'finish 5']);
});

for (const [withdrawable, state] of [
  [true, 'pending'],
  [false, 'resolved'],
]) {
  const outcome = withdrawable ? 'withdraws a message' : 'comes too late from an older peer';
  test(`a cancel during a fetch ${outcome}`, async (t) => {
    const { inbox, endpoint, announceLong, answer, receive } = rig();
    announceLong(withdrawable);
    const received = receive();
    inbox.onCancel(5);
    answer(1, Buffer.alloc(LONG));
    await turn();
    t.is(received.state, state);
    const finish = endpoint.take().at(-1);
    t.deepEqual([finish.type, finish.bytes.length > 0], ['finish', withdrawable]);
  });
}

test("an older peer's cancel is answered when the receive gives up too", (t) => {
  const { inbox, endpoint, announceLong, receive } = rig();
  const controller = new AbortController();
  announceLong(false);
  receive(controller);
  inbox.onCancel(5);
  controller.abort();
  t.deepEqual(endpoint.takeHeads(), ['get 1', 'finish 5']);
});
