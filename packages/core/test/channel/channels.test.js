import test from 'ava';
import { UNSTOPPABLE } from '../../dist/progress/cancellation.js';
import { code, deliver, failure, stubChannels, stubLink, turn, watch } from '../stubs.js';

const wantsSpare = [{ when: { operation: 'put' }, prefer: ['spare'] }];

function rig(options) {
  const link = stubLink({ features: ['reroute'], ...options });
  const channels = stubChannels(link, ['main', 'spare']);
  const lostAtPeer = (transport) =>
    link.handlers.lost({ transport, error: { code: 'HAWSER_PEER_LOST', message: 'Reset.' } });
  return { link, channels, spare: channels.named('spare'), lostAtPeer };
}

const namesOf = (channels) => channels.all.map(({ name }) => name);

test('a spare channel that breaks leaves the set, and the peer is told', async (t) => {
  const { link, channels, spare } = rig();
  const change = { name: 'add', value: 1, expected: 1 };
  const atomic = spare.emulation.atomic(2, 0, change, UNSTOPPABLE);
  // The wait for a goodbye does not keep the process alive; a real link's socket would.
  const alive = setInterval(() => {}, 1000);
  t.teardown(() => clearInterval(alive));
  spare.fail(failure('PEER_LOST'));
  await t.throwsAsync(atomic, code('UNREACHABLE'));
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
