import test from 'ava';
import { PacketQueue } from '../../dist/channel/packet-queue.js';
import { Packet } from '../../dist/channel/packets.js';
import { code, failure, StubEndpoint, turn, watch } from '../stubs.js';

function rig(immediate = false) {
  const endpoint = new StubEndpoint();
  const failures = [];
  const queue = new PacketQueue(endpoint, immediate, (error) => failures.push(error));
  return { endpoint, failures, queue };
}

test('packets that find no room leave in order later', (t) => {
  const { endpoint, queue } = rig();
  endpoint.room = 1;
  for (const word of [1, 2, 3]) queue.post(Packet.credit, word);
  t.is(queue.sent, 1);
  endpoint.room = Infinity;
  queue.resume();
  t.deepEqual(endpoint.takeHeads(), ['credit 1', 'credit 2', 'credit 3']);
});

test('an answer to a flush confirms only what was sent before that flush', async (t) => {
  const { queue } = rig();
  const flushes = [1, 2].map((word) => (queue.post(Packet.credit, word), watch(queue.flush())));
  queue.onFlushed();
  await turn();
  t.like(flushes, [{ state: 'resolved' }, { state: 'pending' }]);
  t.deepEqual([queue.hasDelivered(1), queue.hasDelivered(3)], [true, false]);
});

test('a flush with nothing unconfirmed sends nothing', async (t) => {
  const { endpoint, queue } = rig();
  await queue.flush();
  t.deepEqual(endpoint.takeHeads(), []);
  t.throws(() => queue.onFlushed(), code('PROTOCOL'));
});

test('on an immediate transport a flush waits only for its turn, and a round trip for the peer', async (t) => {
  const { endpoint, queue } = rig(true);
  endpoint.room = 0;
  queue.post(Packet.credit, 1);
  const calls = [watch(queue.flush()), watch(queue.roundTrip())];
  await turn();
  t.like(calls, [{ state: 'pending' }, { state: 'pending' }]);
  endpoint.room = Infinity;
  queue.resume();
  await turn();
  t.like(calls, [{ state: 'resolved' }, { state: 'pending' }]);
  t.deepEqual(endpoint.takeHeads(), ['credit 1', 'flush 0']);
});

test('an endpoint that throws is reported, and its packet is not counted', (t) => {
  const { endpoint, failures, queue } = rig();
  const error = new Error('The cable is out.');
  endpoint.send = () => {
    throw error;
  };
  queue.post(Packet.credit, 1);
  t.deepEqual([failures, queue.sent, queue.idle], [[error], 0, false]);
});

test('closing fails flushes that are unanswered, queued or yet to come', async (t) => {
  const { endpoint, queue } = rig();
  endpoint.room = 1;
  const flushes = [queue.roundTrip(), queue.roundTrip()];
  queue.close(failure('PEER_LOST'));
  flushes.push(queue.flush());
  await Promise.all(flushes.map((flush) => t.throwsAsync(flush, code('PEER_LOST'))));
});
