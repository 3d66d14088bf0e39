import { setTimeout as sleep } from 'node:timers/promises';
import test from 'ava';
import { Exposure } from '../../dist/channel/exposure.js';
import { encodeExtent } from '../../dist/channel/requests.js';
import { UNSTOPPABLE } from '../../dist/progress/cancellation.js';
import {
  code,
  deliver,
  failure,
  stubChannels,
  stubDevice,
  stubLink,
  turn,
  watch,
} from '../stubs.js';

const wantsSpare = [{ when: { operation: 'put' }, prefer: ['spare'] }];

function rig(options) {
  const link = stubLink({ features: ['reroute'], ...options });
  const channels = stubChannels(link, ['main', 'spare']);
  const lostAtPeer = (transport) =>
    link.handlers.lost({ transport, error: { code: 'HAWSER_PEER_LOST', message: 'Reset.' } });
  return { link, channels, spare: channels.named('spare'), lostAtPeer };
}

async function breakDown(channel) {
  channel.fail(failure('PEER_LOST'));
  while (channel.open) await sleep(10);
}

const namesOf = (channels) => channels.all.map(({ name }) => name);

test('a spare channel that breaks leaves the set, and the peer is told', async (t) => {
  const { link, channels, spare } = rig();
  const change = { name: 'add', value: 1, expected: 1 };
  const atomic = watch(spare.emulation.atomic(2, 0, change, UNSTOPPABLE));
  await breakDown(spare);
  t.is(atomic.state, 'UNREACHABLE');
  t.deepEqual([link.error, namesOf(channels)], [undefined, ['main', 'control']]);
  t.true(channels.unusable.has('spare'));
  t.like(link.requests, [{ name: 'lost', details: { transport: 'spare' } }]);

  const settled = watch(channels.lossesSettled);
  await turn();
  t.is(settled.state, 'pending');
  link.requests[0].answer();
  await turn();
  t.is(settled.state, 'resolved');
});

test("the peer's news of a loss is answered once nothing more can land", async (t) => {
  const { link, spare, lostAtPeer } = rig();
  await lostAtPeer('spare');
  t.like(spare.endpoint.closedBy, code('UNREACHABLE'));
  deliver(spare, { type: 'flush', word: 0 });
  await lostAtPeer('spare');
  t.deepEqual([spare.received, link.requests, link.error], [0, [], undefined]);
});

test('the peer hears nothing of a loss while its put is still being copied to a device', async (t) => {
  const { link, channels, spare, lostAtPeer } = rig();
  const device = stubDevice();
  link.services.mover = device.mover;
  channels.exposures.set(
    2,
    new Exposure({ place: device, offset: 0, byteLength: 1 }, 'read-write', 0),
  );
  const extent = encodeExtent(2, { count: 1, pieceBytes: 1, offset: 0 });
  deliver(spare, { type: 'put', word: 1, bytes: Buffer.concat([extent, Buffer.of(1)]) });
  await breakDown(spare);
  const answer = watch(lostAtPeer('spare'));
  await turn();
  t.deepEqual([answer.state, link.requests.length], ['pending', 0]);
  device.finishCopies();
  await turn();
  t.deepEqual([answer.state, link.requests.length], ['resolved', 1]);
});

for (const [rules, downgraded] of [
  [[], []],
  [wantsSpare, ['spare']],
]) {
  test(`losing a channel that ${rules.length ? 'a rule names is a' : 'nothing wants is no'} downgrade`, async (t) => {
    const { link, lostAtPeer } = rig({ rules });
    await lostAtPeer('spare');
    t.deepEqual(link.downgraded, downgraded);
  });
}

for (const [what, name, options, direct] of [
  ['the channel of messages', 'main'],
  ['the control link', 'control'],
  ['a channel to a peer that cannot reroute', 'spare', { features: [] }],
  ['a wanted channel under strict', 'spare', { strict: true, rules: wantsSpare }],
  ['a channel with puts in doubt', 'spare', {}, { inDoubt: true }],
]) {
  test(`losing ${what} ends the connection`, async (t) => {
    const { link, spare, lostAtPeer } = rig(options);
    spare.direct = direct;
    await lostAtPeer(name);
    t.like(link.error, code('PEER_LOST'));
  });
}

test('a breach of the protocol on any channel ends the connection at once', (t) => {
  const { link, spare } = rig();
  spare.fail(failure('PROTOCOL'));
  t.like(link.error, code('PROTOCOL'));
});
