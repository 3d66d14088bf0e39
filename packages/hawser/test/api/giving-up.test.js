// What an abort, a revocation or a stray notice may cost the operations around it.
import { setImmediate as turn } from 'node:timers/promises';
import test from 'ava';
import { Peer } from '../../../core/dist/api/peer.js';
import { attached, code, pair } from './pair.js';

const LONG = 1 << 20;
const smallWindow = { settings: { core: { messageWindow: 4096 } } };

/** Resolves when the receiver has read one message from the region, and so has attached it. */
const warmUp = ({ peer, back }, source) => Promise.all([peer.send(source), back.receive()]);

test('a withdrawn message is not received when the two sides send by different transports', async (t) => {
  const rules = [{ when: { operation: 'send', maxSize: 1024 }, prefer: ['tcp'] }];
  const sides = await pair(t, { rules }, {});
  const { user, peer, back } = sides;
  const source = user.allocate(LONG);
  await warmUp(sides, source);
  const controller = new AbortController();
  const sent = peer.send(source, { signal: controller.signal });
  await peer.flush();

  // Whatever the sender writes to TCP is now slow to arrive.
  const { endpoint } = Peer.connectionOf(peer).channels.main;
  const { send } = endpoint;
  endpoint.send = () => false;
  controller.abort();
  await t.throwsAsync(sent, code('ABORTED'));
  source.bytes.fill(0xee);
  const received = back.receive();
  for (let i = 0; i < 20; i++) await turn();
  endpoint.send = send;
  Peer.connectionOf(peer).channels.main.resume();

  await peer.send(Buffer.from('next'));
  t.is((await received).byteLength, 4);
  await t.throwsAsync(peer.flush(), code('ABORTED'));
});

test('a receive goes on waiting when its message is withdrawn and the source freed', async (t) => {
  const { user, peer, back } = await pair(t);
  const source = user.allocate(LONG);
  const controller = new AbortController();
  const sent = peer.send(source, { signal: controller.signal });
  await peer.send(Buffer.from('announced'), { tag: 1 });
  await back.receive({ tag: 1 });

  // The refusal to attach, on the control link, overtakes the withdrawal.
  const { main } = Peer.connectionOf(peer).channels;
  const { send } = main.endpoint;
  main.endpoint.send = () => false;
  controller.abort();
  await t.throwsAsync(sent, code('ABORTED'));
  await source.free();
  const received = back.receive();
  for (let i = 0; i < 20; i++) await turn();
  main.endpoint.send = send;
  main.resume();

  await peer.send(Buffer.from('next'));
  t.is(String((await received).data), 'next');
  await t.throwsAsync(peer.flush(), code('ABORTED'));
});

test('a key can be revoked while puts through it wait to send their notices', async (t) => {
  const { owner, peer, back } = await pair(t, smallWindow);
  const region = owner.allocate(8);
  const key = region.export();
  const remote = await peer.attach(key);
  const puts = Array.from({ length: 64 }, () => remote.put(Buffer.alloc(8), 0, { notify: {} }));
  await puts[0];
  await t.notThrowsAsync(region.revoke(key, { timeout: 10_000 }));
  for (const put of puts) await Promise.all([put, back.receive()]);
});

test('a late notice that a transport is unreachable closes nothing', async (t) => {
  const { peer, back } = await pair(t);
  const failure = { code: 'HAWSER_UNREACHABLE', message: 'No.' };
  await Peer.connectionOf(peer).link.calls.request('unreachable', { shm: { failure } });
  await peer.send(Buffer.from('still here'));
  t.is(String((await back.receive({ timeout: 10_000 })).data), 'still here');
});

test('a short get into a DataView on its own source reads the bytes as they were', async (t) => {
  const { region, remote } = await attached(t, 8);
  region.bytes.set([1, 2, 3, 4, 5, 6, 7, 8]);
  await remote.get(region.view(DataView, 1, 7), 0);
  t.deepEqual([...region.bytes], [1, 1, 2, 3, 4, 5, 6, 7]);
});
