import { setImmediate as turn } from 'node:timers/promises';
import test from 'ava';
import { Completion } from '../dist/links/completion.js';
import { Link } from '../dist/links/link.js';
import { putSignal } from '../dist/operations/signals.js';

/** A PE whose only peer is this region. `signal` puts with a signal, and `signals` has those set. */
function rig(region) {
  const signals = [];
  const remote = { ...region, swap: async (offset, value) => signals.push(value) };
  const segment = { onHost: true, remotes: [remote] };
  const link = new Link(0);
  link.peer = { fence() {} };
  const parts = {
    links: { to: () => link },
    completion: new Completion(),
    objects: { locate: () => ({ segment, offset: 0, byteLength: 4 }) },
  };
  const array = new Int32Array(1);
  return { signals, signal: (value) => putSignal(parts, array, array, array, 0, value, 'set', 0) };
}

test('puts that share a promise signal nothing until it resolves, nor if it rejects', async (t) => {
  for (const fails of [false, true]) {
    let settle;
    const shared = new Promise((resolve, reject) => (settle = fails ? reject : resolve));
    const first = rig({ tryPut: () => false, put: () => shared });
    const second = rig({ tryPut: () => false, put: () => shared });
    const outcomes = Promise.allSettled([first.signal(1), second.signal(2)]);
    await turn();
    t.deepEqual([...first.signals, ...second.signals], []);
    settle();
    for (const { status } of await outcomes) t.is(status, fails ? 'rejected' : 'fulfilled');
    t.deepEqual([...first.signals, ...second.signals], fails ? [] : [1, 2]);
  }
});

test('a put that is over at once signals within the call', async (t) => {
  const { signal, signals } = rig({ tryPut: () => true });
  const done = signal(1);
  t.deepEqual(signals, [1]);
  t.is(await done, undefined);
});
