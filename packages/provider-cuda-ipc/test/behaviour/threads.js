import { onPair } from '../rig/stage.js';

/** Two workers each fill half of a region of 8 KiB. */
export async function fromWorkers(me, address, key, settings = {}) {
  const [{ Worker }, { once }] = [
    await me.load('node:worker_threads'),
    await me.load('node:events'),
  ];
  const script = me.locate('worker.js');
  const options = { settings: { 'cuda-ipc': settings } };
  const halves = [0, 4096].map(async (offset) => {
    const bytes = me.noise(8192, 1).subarray(offset, offset + 4096);
    const worker = new Worker(script, { workerData: { address, key, bytes, offset, options } });
    const [[transport]] = await Promise.all([once(worker, 'message'), once(worker, 'exit')]);
    return transport;
  });
  return Promise.all(halves);
}

export const offer = (me) => (me.region = me.context.allocate(8192, { memory: 'cuda' })).export();

export function threads(test, { env }) {
  for (const whose of ["the owner's process", 'another process']) {
    test(
      `workers of ${whose} reach a region directly, at once`,
      onPair(env, {}, async (t, owner, importer) => {
        const host = whose === 'another process' ? importer : owner;
        const key = await owner.run(offer);
        t.deepEqual(await host.run(fromWorkers, owner.address, key), ['cuda-ipc', 'cuda-ipc']);
        await owner.run(async (me) =>
          me.assert.deepEqual(await me.contents(me.region), me.noise(8192, 1)),
        );
      }),
    );
  }
}
