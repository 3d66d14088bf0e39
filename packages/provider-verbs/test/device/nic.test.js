// What the kernel's verbs do with keys, connections and ports.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { play } from '../../../fabric/test/scenario.js';
import { afterAnotherUser, CACHE_IS_ON, refusals } from '../scenarios.js';
import { inGuest, PATIENCE, subjects } from './subjects.js';

const makePorts = fileURLToPath(new URL('../../../../test/guest/ports.sh', import.meta.url));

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

/** `ip` is given these words amid the traffic, or before it. */
async function portFails(stage, words, amid) {
  const { execFileSync } = await import('node:child_process');
  const breakPort = () => void execFileSync('ip', words);
  // Whichever process this is, rxe0 carries its packets.
  const devices = process.pid % 2 ? ['rxe1', 'rxe0'] : ['rxe0', 'rxe1'];
  // A connection that cannot be made may show only by this timeout.
  const verbs = { devices, ...(!amid && { timeout: 20_000 }) };
  const link = await stage.pair({ settings: { verbs } });
  if (!amid) breakPort();
  const fallbacks = await stage.trafficAcross(stage, link, amid ? breakPort : () => {});
  return [fallbacks.flat(), link.near.stats().transports.verbs.protocols.emulated];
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

  for (const [event, words, amid] of [
    ['the port that carries the packets goes down', 'link set roce0 down', true],
    ['the other port goes down', 'link set roce1 down', true],
    ['a port loses its address before its first connection', 'address flush dev roce1', false],
  ]) {
    const body = async (t) => {
      t.teardown(() => execFileSync(makePorts));
      const { value } = await onDevice({}, portFails, words.split(' '), amid);
      t.deepEqual(value, [Array(2).fill('through all of its NICs'), 0]);
    };
    const obstacle = unavailable || (!inGuest && 'it is only for the guest');
    test(`when ${event}, the peer lives and no byte is wrong`, body, obstacle);
  }
}
