// What the kernel's verbs do with keys, connections and ports.
import { execFileSync } from 'node:child_process';
import { play } from '../../../fabric/test/scenario.js';
import { afterAnotherUser, CACHE_IS_ON, refusals } from '../scenarios.js';
import { inGuest, PATIENCE, subjects } from './subjects.js';

/** rxm, left to itself, posts a receive to a connection that it has just freed. */
async function closeAmidPackets({ pair, outcome }) {
  for (let round = 0; round < 6; round++) {
    const { near, far, peer, back } = await pair();
    const flood = outcome(async () => {
      for (;;) await peer.send(Buffer.alloc(3000));
    });
    for (let i = 0; i < 20; i++) await back.receive();
    await outcome(() => (round % 2 ? far : back).close({ signal: AbortSignal.abort() }));
    await flood;
    await Promise.all([near.close(), outcome(() => far.close())]);
  }
}

async function portGoesDown(stage, port) {
  const { execFileSync } = await import('node:child_process');
  const takeDown = () => void execFileSync('ip', ['link', 'set', `roce${port}`, 'down']);
  // Whichever process this is, the first port named carries its packets.
  const devices = process.pid % 2 ? ['rxe1', 'rxe0'] : ['rxe0', 'rxe1'];
  const link = await stage.pair({ settings: { verbs: { devices } } });
  const fallbacks = await stage.trafficAcross(stage, link, takeDown);
  return [fallbacks.flat(), link.near.stats().transports.verbs.protocols.emulated];
}

/** A soft-RoCE device that has sent while its link was down makes no connection ever again. */
function replacePort(port) {
  execFileSync('rdma', ['link', 'delete', `rxe${port}`]);
  execFileSync('ip', ['link', 'set', `roce${port}`, 'up']);
  execFileSync('rdma', ['link', 'add', `rxe${port}`, 'type', 'rxe', 'netdev', `roce${port}`]);
}

async function idleThenWoken({ pair, sleep, assert }) {
  const { readdirSync, readFileSync } = await import('node:fs');
  const threads = () => readdirSync('/proc/self/task');
  const [callOf, nameOf] = ['syscall', 'comm'].map(
    (file) => (id) => readFileSync(`/proc/self/task/${id}/${file}`, 'utf8').trim(),
  );
  const { peer, back } = await pair();
  const progressThreads = threads().filter((id) => nameOf(id) === 'hawser-fabric');
  assert.equal(progressThreads.length, 2);
  // The second argument of its ppoll counts its own alarm, and each NIC's descriptor.
  for (const id of progressThreads) while (!(Number(callOf(id).split(' ')[2]) > 1)) await sleep(5);
  await Promise.all([peer.send(Buffer.of(1)), back.receive()]);
}

for (const { test, env, unavailable } of subjects) {
  const onDevice = (more, ...scenario) =>
    play({ env: { ...env, SCENARIO_TRANSPORT: 'verbs', ...more }, timeout: PATIENCE }, ...scenario);

  for (const [title, scenario, outcome] of refusals)
    test(title, async (t) => t.deepEqual((await onDevice({}, scenario)).value, outcome));

  test('a libfabric that was started with its cache on is refused', async (t) => {
    t.regex((await onDevice({}, afterAnotherUser)).value.message, CACHE_IS_ON);
  });

  test('closing amid arriving packets touches no freed memory', (t) =>
    t.notThrowsAsync(onDevice({ MALLOC_PERTURB_: '165' }, closeAmidPackets)));

  test('an idle context sleeps on its completion descriptor', (t) =>
    t.notThrowsAsync(onDevice({}, idleThenWoken)));

  for (const [port, which] of ['the port that carries the packets', 'the other port'].entries()) {
    const body = async (t) => {
      t.teardown(() => replacePort(port));
      const { value } = await onDevice({}, portGoesDown, port);
      t.deepEqual(value, [Array(2).fill('through all of its NICs'), 0]);
    };
    test(
      `when ${which} goes down, the peer lives and no byte is wrong`,
      body,
      unavailable || (!inGuest && 'only in the guest'),
    );
  }
}
