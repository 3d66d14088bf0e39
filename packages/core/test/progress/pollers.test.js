import { ok } from 'node:assert';
import test from 'ava';
import fc from 'fast-check';
import { Doorbell, Pollers } from '../../dist/progress/pollers.js';
import { forAll } from '../fuzzing.js';

function rig(count) {
  const parked = new Set();
  const board = {
    setParked: (slot, on) => (on ? parked.add(slot) : parked.delete(slot)),
    publish() {},
  };
  const pollers = new Pollers(board);
  const peers = Array.from({ length: count }, (_, slot) => {
    const peer = { doorbell: new Doorbell(slot), polls: 0, unread: false };
    peer.poll = () => {
      const { unread } = peer;
      peer.polls++;
      peer.unread = false;
      return unread;
    };
    peer.remove = pollers.add(peer, peer.doorbell);
    return peer;
  });
  let now = 0;
  const sweep = () => pollers.sweep((now += 1000));
  /** The peers that one poll asks. */
  function polled() {
    for (const peer of peers) peer.polls = 0;
    pollers.poll();
    return peers.flatMap(({ polls }, slot) => Array(polls).fill(slot));
  }
  return { board, parked, pollers, peers, sweep, polled };
}

test('a few peers are never parked', (t) => {
  const { sweep, polled } = rig(4);
  for (let i = 0; i < 3; i++) sweep();
  t.deepEqual(polled(), [0, 1, 2, 3]);
});

test('peers that are idle from one sweep to the next are parked, and told so', (t) => {
  const { parked, pollers, peers, sweep, polled } = rig(6);
  sweep();
  peers[2].unread = true;
  pollers.poll();
  t.false(sweep());
  t.deepEqual([polled(), [...parked]], [[2], [0, 1, 3, 4, 5]]);
});

test('a poller with no doorbell is never parked', (t) => {
  const { pollers, sweep } = rig(6);
  let ready = false;
  pollers.add({ poll: () => ready }, undefined);
  for (let i = 0; i < 3; i++) sweep();
  ready = true;
  t.true(pollers.poll());
});

test('a peer that rings is polled again, once for each poll', (t) => {
  const { parked, pollers, peers, sweep, polled } = rig(6);
  for (let i = 0; i < 2; i++) sweep();
  for (let i = 0; i < 2; i++) pollers.unpark(peers[3].doorbell);
  t.deepEqual([polled(), parked.has(3)], [[3], false]);
});

test('a write that crosses the parking is found', (t) => {
  const { board, peers, sweep, polled } = rig(6);
  sweep();
  board.publish = () => (peers[1].unread = true);
  t.true(sweep());
  t.deepEqual([peers[1].unread, polled()], [false, [1]]);
});

test('a poller that is removed while parked stays away', (t) => {
  const { pollers, peers, sweep, polled } = rig(6);
  for (let i = 0; i < 2; i++) sweep();
  peers[0].remove();
  pollers.unpark(peers[0].doorbell);
  t.deepEqual(polled(), []);
});

test('a poller that outlives its peer leaves the doorbell to the next one', (t) => {
  const { parked, pollers, peers, sweep, polled } = rig(6);
  for (let i = 0; i < 2; i++) sweep();
  for (const { doorbell } of peers) pollers.retire(doorbell);
  for (let i = 0; i < 2; i++) sweep();
  t.deepEqual([polled(), parked.size], [[0, 1, 2, 3, 4, 5], 0]);
});

test('a peer that rings whenever it is parked is always read by the next poll', async (t) => {
  const steps = fc.array(fc.tuple(fc.constantFrom('write', 'sweep', 'poll'), fc.nat(7)), {
    maxLength: 60,
    size: 'max',
  });
  const run = (list) => {
    const { parked, pollers, peers, sweep } = rig(8);
    for (const [step, slot] of list) {
      if (step === 'sweep') sweep();
      else if (step === 'write') {
        peers[slot].unread = true;
        if (parked.has(slot)) pollers.unpark(peers[slot].doorbell);
      } else {
        pollers.poll();
        ok(peers.every(({ unread }) => !unread));
      }
    }
  };
  await t.notThrowsAsync(forAll(200, steps, run));
});
