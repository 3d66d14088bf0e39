import { deepStrictEqual, ok } from 'node:assert';
import { randomBytes } from 'node:crypto';
import test from 'ava';
import fc from 'fast-check';
import { MESSAGE_OVERHEAD, Packet } from '../../dist/channel/packets.js';
import { encodeExtent, messageExposure } from '../../dist/channel/requests.js';
import { spanOf } from '../../dist/memory/places.js';
import { decodeEnvelope } from '../../dist/messages/envelope.js';
import { Sender } from '../../dist/messages/sender.js';
import { Scheduler } from '../../dist/peer/scheduler.js';
import { forAll } from '../fuzzing.js';
import {
  code,
  deliver,
  failure,
  PACKET_BYTES,
  stubChannels,
  stubDevice,
  stubLink,
  turn,
  watch,
} from '../stubs.js';

const WINDOW = 16 * PACKET_BYTES;
const MEDIUM = 3 * PACKET_BYTES;
const LONG = 8 * PACKET_BYTES;

// A sender pauses while the event loop is owed a turn, so each test starts in a fresh one.
test.beforeEach(() => turn());

function rig({ credit = WINDOW, features = ['withdraw'] } = {}) {
  const link = stubLink({ features });
  const channels = stubChannels(link, ['stub'], { window: WINDOW });
  const { main } = channels;
  const scheduler = new Scheduler(channels);
  const sender = new Sender(channels, scheduler, { mayLend: () => false });
  sender.onCredit(credit);
  function send(data, tag, { signal, ...more } = {}) {
    const source = data instanceof Uint8Array ? spanOf(data) : data;
    const message = { source, tag, synchronous: false, ...more };
    return watch(scheduler.submit(sender.sending(message, { signal })));
  }
  function makeRoom(packets = Infinity) {
    main.endpoint.room = packets;
    main.resume();
  }
  /** Asks for the first bytes of a long message, as its receiver would. */
  function pull(id, pieceBytes) {
    const bytes = encodeExtent(messageExposure(id), { count: 1, pieceBytes, offset: 0 });
    deliver(main, { type: 'get', word: 1, bytes });
  }
  return { link, channels, scheduler, sender, endpoint: main.endpoint, send, makeRoom, pull };
}

function onDevice(link, byteLength) {
  const device = stubDevice();
  link.services.mover = device.mover;
  return { device, source: { place: device, offset: 0, byteLength } };
}

for (const [protocol, byteLength, synchronous, types, state] of [
  ['eager', PACKET_BYTES, false, ['message'], 'resolved'],
  ['eager', 0, false, ['message'], 'resolved'],
  ['eager', 8, true, ['envelope', 'fragment'], 'pending'],
  ['medium', PACKET_BYTES + 1, false, ['envelope', 'fragment', 'fragment'], 'resolved'],
  ['long-cts', LONG, false, ['envelope'], 'pending'],
]) {
  const sort = synchronous ? 'synchronous message' : 'message';
  test.serial(`a ${sort} of ${byteLength} bytes goes as ${protocol}`, async (t) => {
    const { sender, endpoint, send } = rig();
    const data = randomBytes(byteLength);
    const sent = send(data, 7, { synchronous });
    await turn();
    const packets = endpoint.take();
    t.deepEqual(
      packets.map(({ type }) => type),
      types,
    );
    t.is(packets[0].word, 7);
    if (types[0] === 'envelope')
      t.like(decodeEnvelope(packets.shift().bytes), { protocol, byteLength });
    const inline = data.subarray(0, protocol === 'long-cts' ? 0 : byteLength);
    t.deepEqual(Buffer.concat(packets.map(({ bytes }) => bytes)), inline);
    t.is(sender.credit.available, WINDOW - inline.length - MESSAGE_OVERHEAD);
    t.is(sent.state, state);
  });
}

test.serial(
  'a message that lacks credit says what it needs, and nothing overtakes it',
  async (t) => {
    const { sender, endpoint, send } = rig({ credit: MESSAGE_OVERHEAD + 10 });
    const blocked = `blocked ${MESSAGE_OVERHEAD + 100}`;
    const sent = send(Buffer.alloc(100), 1);
    t.false(sender.sendNow(Buffer.alloc(1), 2));
    send(Buffer.alloc(1), 2);
    t.deepEqual(endpoint.takeHeads(), [blocked]);
    sender.onCredit(89);
    t.deepEqual(endpoint.takeHeads(), [blocked]);
    sender.onCredit(1 + MESSAGE_OVERHEAD + 1);
    t.deepEqual(endpoint.takeHeads(), ['message 1', 'message 2']);
    await turn();
    t.is(sent.state, 'resolved');
  },
);

test.serial('a message that waits for credit holds up no other packet', (t) => {
  const { channels, endpoint, send } = rig({ credit: 0 });
  send(Buffer.alloc(0), 1);
  channels.packets.post(Packet.credit, 5);
  t.deepEqual(endpoint.takeHeads(), [`blocked ${MESSAGE_OVERHEAD}`, 'credit 5']);
});

test.serial('small messages that find no room are copied, and share a promise', async (t) => {
  const { sender, endpoint, makeRoom } = rig();
  endpoint.room = 0;
  const data = Buffer.of(1);
  const first = sender.sendSoon(data, 1);
  t.is(sender.sendSoon(data.fill(2), 2), first);
  data.fill(3);
  makeRoom();
  await first;
  t.like(endpoint.take(), [
    { word: 1, bytes: Buffer.of(1) },
    { word: 2, bytes: Buffer.of(2) },
  ]);
});

for (const [what, separate] of [
  ['a flush', ({ scheduler }) => scheduler.mark()],
  ['another message', ({ send }) => send(Buffer.alloc(200), 9)],
  [
    '256 messages',
    ({ sender }) => Array.from({ length: 255 }, () => sender.sendSoon(Buffer.of(0), 9)),
  ],
]) {
  test.serial(`a batch takes no more after ${what}`, (t) => {
    const parts = rig({ credit: 0 });
    const first = parts.sender.sendSoon(Buffer.of(1), 1);
    separate(parts);
    t.not(parts.sender.sendSoon(Buffer.of(2), 2), first);
  });
}

test.serial('nothing comes between the fragments of a message', async (t) => {
  const { channels, endpoint, send, makeRoom } = rig();
  endpoint.room = 2;
  send(randomBytes(MEDIUM), 1);
  send(Buffer.of(1), 2);
  channels.packets.post(Packet.credit, 5);
  makeRoom(2);
  await turn();
  makeRoom();
  await turn();
  const fragments = Array(3).fill('fragment 0');
  const heads = endpoint.takeHeads();
  t.deepEqual(heads.slice(0, 4), ['envelope 1', ...fragments]);
  t.deepEqual(heads.slice(4), ['credit 5', 'message 2']);
});

test.serial(
  'a message that is aborted midway is finished with the bytes that it had',
  async (t) => {
    const { endpoint, send, makeRoom } = rig();
    const controller = new AbortController();
    const data = randomBytes(MEDIUM);
    const original = Buffer.from(data);
    endpoint.room = 2;
    const sent = send(data, 1, controller);
    controller.abort();
    await turn();
    t.is(sent.state, 'ABORTED');
    data.fill(0);
    makeRoom();
    const [, ...fragments] = endpoint.take();
    t.deepEqual(Buffer.concat(fragments.map(({ bytes }) => bytes)), original);
  },
);

test.serial('aborting a message that waits lets the next one go', async (t) => {
  const { endpoint, send } = rig({ credit: MESSAGE_OVERHEAD + 1 });
  const controller = new AbortController();
  const sends = [send(Buffer.alloc(100), 1, controller), send(Buffer.alloc(1), 2)];
  endpoint.take();
  controller.abort();
  await turn();
  t.deepEqual(endpoint.takeHeads(), ['message 2']);
  t.like(sends, [{ state: 'ABORTED' }, { state: 'resolved' }]);
});

test.serial(
  'a long message is served from its source until the receiver finishes it',
  async (t) => {
    const { scheduler, sender, endpoint, send, pull } = rig();
    const data = randomBytes(LONG);
    const sent = send(data, 1);
    const { id } = decodeEnvelope(endpoint.take()[0].bytes);
    await scheduler.mark().drained;
    pull(id, 16);
    t.like(endpoint.take(), [{ type: 'reply', bytes: data.subarray(0, 16) }]);
    t.is(sent.state, 'pending');
    sender.rendezvous.onFinish(id, undefined);
    await turn();
    t.is(sent.state, 'resolved');
    pull(id, 16);
    t.deepEqual(endpoint.takeHeads(), ['refusal 1']);
    t.throws(() => sender.rendezvous.onFinish(id, undefined), code('PROTOCOL'));
  },
);

test.serial("a long message fails with the receiver's error", async (t) => {
  const { sender, send } = rig();
  const sent = send(Buffer.alloc(LONG), 1);
  sender.rendezvous.onFinish(1, failure('CLOSED'));
  await turn();
  t.is(sent.state, 'CLOSED');
});

test.serial(
  'a withdrawn message settles at once, and none of it is served afterwards',
  async (t) => {
    const { link, scheduler, sender, endpoint, send, pull } = rig();
    const controller = new AbortController();
    const sent = send(Buffer.alloc(LONG), 1, controller);
    t.true(decodeEnvelope(endpoint.take()[0].bytes).withdrawable);
    controller.abort();
    pull(1, 16);
    const flush = watch(scheduler.mark().drained);
    await turn();
    t.deepEqual(endpoint.takeHeads(), ['cancel 1', 'refusal 1']);
    t.deepEqual([sent.state, flush.state, link.graces], ['ABORTED', 'pending', 0]);
    sender.rendezvous.onFinish(1, failure('ABORTED'));
    await turn();
    t.is(flush.state, 'resolved');
  },
);

test.serial('a peer that knows no withdrawal is served until it has finished', async (t) => {
  const { link, sender, endpoint, send, pull } = rig({ features: [] });
  const controller = new AbortController();
  const sent = send(Buffer.alloc(LONG), 1, controller);
  t.false(decodeEnvelope(endpoint.take()[0].bytes).withdrawable);
  controller.abort();
  pull(1, 16);
  await turn();
  t.deepEqual(endpoint.takeHeads(), ['cancel 1', 'reply 1']);
  t.deepEqual([sent.state, link.graces], ['pending', 1]);
  sender.rendezvous.onFinish(1, undefined);
  await turn();
  t.deepEqual([sent.state, link.graces], ['ABORTED', 0]);
});

test.serial('a stream leaves half of the window to other messages', (t) => {
  const { endpoint, send } = rig();
  for (let i = 0; i < 3; i++) send(Buffer.alloc(MEDIUM), 1, { stream: { number: 0, cut: false } });
  const envelopes = endpoint.take().filter(({ type }) => type === 'envelope');
  t.deepEqual(
    envelopes.map(({ bytes }) => decodeEnvelope(bytes).protocol),
    ['medium', 'medium', 'long-cts'],
  );
});

test.serial('closing fails messages that wait and those that are announced', async (t) => {
  const { link, sender, send } = rig({ credit: MESSAGE_OVERHEAD });
  const sends = [send(Buffer.alloc(LONG), 1), send(Buffer.of(1), 2)];
  sends.push(watch(sender.sendSoon(Buffer.of(1), 3)));
  sender.close((link.error = failure('PEER_LOST')));
  sends.push(send(Buffer.of(1), 4));
  await turn();
  t.deepEqual(
    sends.map(({ state }) => state),
    Array(4).fill('PEER_LOST'),
  );
});

test.serial('messages count as delivered once a flush is answered', async (t) => {
  const { channels, sender, endpoint } = rig();
  sender.sendNow(Buffer.of(1), 1);
  const confirmed = sender.confirm();
  t.false(sender.delivered);
  t.deepEqual(endpoint.takeHeads(), ['message 1', 'flush 0']);
  deliver(channels.main, { type: 'flushed', word: 0 });
  await confirmed;
  t.true(sender.delivered);
});

test.serial('messages that share an aborted signal all stay behind', async (t) => {
  const { endpoint, send } = rig({ credit: MESSAGE_OVERHEAD + 1 });
  const controller = new AbortController();
  send(Buffer.alloc(100), 1, controller);
  send(Buffer.alloc(1), 2, controller);
  endpoint.take();
  controller.abort();
  await turn();
  t.deepEqual(endpoint.takeHeads(), []);
});

for (const [event, state, stop] of [
  ['an abort', 'ABORTED', (controller) => controller.abort()],
  ['the end of the peer', 'PEER_LOST', (_, sender) => sender.close(failure('PEER_LOST'))],
]) {
  test.serial(`after ${event}, a send waits for the device that copies its source`, async (t) => {
    const { link, sender, send } = rig();
    const { device, source } = onDevice(link, 8);
    const controller = new AbortController();
    const sent = send(source, 1, controller);
    stop(controller, sender);
    await turn();
    t.deepEqual([sent.state, device.users], ['pending', 1]);
    device.finishCopies();
    await turn();
    t.deepEqual([sent.state, device.users], [state, 0]);
  });
}

test.serial("an aborted send waits for a device that serves an older peer's request", async (t) => {
  const { link, sender, send, pull } = rig({ features: [] });
  const { device, source } = onDevice(link, LONG);
  const controller = new AbortController();
  const sent = send(source, 1, controller);
  pull(1, 16);
  controller.abort();
  sender.close(failure('PEER_LOST'));
  await turn();
  t.deepEqual([sent.state, device.users], ['pending', 1]);
  device.finishCopies();
  await turn();
  t.deepEqual([sent.state, device.users], ['ABORTED', 0]);
});

const steps = fc.array(
  fc.tuple(fc.constantFrom('send', 'send', 'soon', 'abort', 'credit', 'room'), fc.nat(MEDIUM)),
  { maxLength: 40, size: 'max' },
);

/** Puts messages together again, and checks that their fragments are unbroken. */
function reassemble(packets) {
  const messages = [];
  let missing = 0;
  for (const { type, word: tag, bytes } of packets) {
    deepStrictEqual(type === 'fragment', missing > 0);
    if (type === 'message') messages.push({ tag, parts: [bytes] });
    if (type === 'envelope') messages.push({ tag, parts: [] });
    if (type === 'envelope') missing = decodeEnvelope(bytes).inline;
    if (type !== 'fragment') continue;
    messages.at(-1).parts.push(bytes);
    missing -= bytes.length;
  }
  return messages.map(({ tag, parts }) => ({ tag, data: Buffer.concat(parts) }));
}

test.serial('whatever the credit and the room, messages leave whole and in order', async (t) => {
  const run = async (list) => {
    const { scheduler, sender, endpoint, send, makeRoom } = rig({ credit: 0 });
    const issued = [];
    endpoint.room = 0;
    for (const [step, size] of list) {
      if (step === 'credit') sender.onCredit(size);
      else if (step === 'room') makeRoom(size % 4);
      else if (step === 'abort') issued[size % issued.length]?.controller.abort();
      else {
        const tag = issued.length;
        const data = Buffer.alloc(step === 'soon' ? size % 64 : size, `${tag}.`);
        const controller = new AbortController();
        issued.push({ tag, data, controller });
        if (step === 'send') send(data, tag, controller);
        else if (!sender.sendNow(data, tag)) void sender.sendSoon(data, tag);
      }
      ok(sender.credit.available >= 0);
    }
    sender.onCredit(2 ** 20);
    makeRoom();
    await scheduler.active.idle();
    const messages = reassemble(endpoint.take());
    const left = ({ tag }) => messages.some((message) => message.tag === tag);
    const expected = issued.filter((each) => !each.controller.signal.aborted || left(each));
    deepStrictEqual(
      messages,
      expected.map(({ tag, data }) => ({ tag, data })),
    );
  };
  await t.notThrowsAsync(forAll(200, steps, run));
});
