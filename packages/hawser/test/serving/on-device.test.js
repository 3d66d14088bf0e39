import test from 'ava';
import { Actor } from '../../../../test/actor.js';
import { fakeCudaEnv, hasGpu } from '../../../native/test/fakes/index.js';

const programs = new URL('on-device.js', import.meta.url);

for (const [where, env, declare] of [
  ['on the fake driver', fakeCudaEnv, test.serial],
  ['on a GPU', {}, hasGpu ? test.serial : test.skip],
]) {
  const actor = (t) => new Actor(programs, { env }).stopWith(t);

  for (const [transports, inPlace] of [
    ['shm,cuda-ipc', true],
    ['tcp', false],
  ]) {
    declare(
      `a pool's tensor is streamed, lent and answered over ${transports} ${where}`,
      async (t) => {
        const address = await actor(t).call('serve', transports);
        t.deepEqual(await actor(t).call('call', { address, transports }), {
          saw: true,
          memory: 'cuda:0',
          inPlace,
          written: true,
          results: ['cuda:0', 'cuda:0', true, true],
        });
      },
    );
  }

  declare(`a named region's window is read, mapped and served onwards ${where}`, async (t) => {
    const address = await actor(t).call('serve', 'shm,cuda-ipc');
    t.deepEqual(await actor(t).call('useWindow', address), [true, 'HAWSER_OUT_OF_RANGE', true]);
  });
}
