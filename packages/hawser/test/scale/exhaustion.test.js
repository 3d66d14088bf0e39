import test from 'ava';
import { folder, opened, warnings } from '../api/pair.js';
import { start } from '../api/program.js';

/** Tries each call with no descriptor to spare, then with one, and so on until it works. */
async function withFewDescriptors(open, { transports, address, key, port, path }) {
  const { closeSync, openSync } = await import('node:fs');
  const { setTimeout: sleep } = await import('node:timers/promises');
  const options = { transports, strict: true };
  const context = await open(options);
  const peer = await context.connect(address);
  const calls = {
    open: () => open(options),
    'listen at a path': () => context.listen({ path }),
    'listen at a port': () => context.listen({ host: '127.0.0.1', port: 0 }),
    connect: () => context.connect(address),
    'connect to a port': () => context.connect(port),
    attach: () => peer.attach(key),
  };
  const wrong = [];
  let refusals = 0;
  for (const [name, call] of Object.entries(calls)) {
    for (let spare = 0, made; made === undefined && spare < 20; spare++) {
      const held = [];
      try {
        for (;;) held.push(openSync('/dev/null'));
      } catch {
        held.splice(0, spare).forEach((each) => closeSync(each));
      }
      made = await call().catch(({ code, message }) => {
        refusals++;
        if (code !== 'HAWSER_NO_RESOURCE' || spare === 19) wrong.push([name, spare, code, message]);
      });
      held.forEach((each) => closeSync(each));
      await made?.[Symbol.asyncDispose]();
      await sleep(20);
    }
  }
  await (await peer.attach(key)).put(Uint8Array.of(7));
  await context.close();
  console.log(JSON.stringify({ wrong, refused: refusals >= 5 }));
}

for (const transports of ['shm', 'tcp']) {
  test.serial(
    `${transports}: wherever descriptors run out, that is HAWSER_NO_RESOURCE`,
    async (t) => {
      warnings(t);
      const owner = await opened(t, { transports });
      const region = owner.allocate(1);
      const { address: port } = await owner.listen({ host: '127.0.0.1', port: 0 });
      const { address } = owner;
      const input = { transports, address, key: region.export(), port, path: `${folder(t)}/s` };
      const prefix = ['prlimit', '--nofile=200'];
      const { stdout, stderr } = await start(t, withFewDescriptors, input, { prefix }).ended;
      t.deepEqual(JSON.parse(stdout || 'null'), { wrong: [], refused: true }, stderr);
      t.is(region.bytes[0], 7);
    },
  );
}

/** Fills the address space with regions, which cost nothing until they are touched. */
async function withLittleMemory(open, { address, key }) {
  const context = await open();
  const peer = await context.connect(address);
  const [regions, codes] = [[], []];
  const spare = context.allocate(192 << 20);
  try {
    for (;;) regions.push(context.allocate(32 << 20));
  } catch ({ code }) {
    codes.push(code);
  }
  // Node itself aborts if it has no room at all.
  await spare.free();
  await new Promise((resolve) => setTimeout(resolve, 200));
  for (const call of [() => peer.attach(key), () => peer.receive()]) {
    codes.push((await call().catch((error) => error)).code);
  }
  await Promise.all(regions.map((region) => region.free()));
  await new Promise((resolve) => setTimeout(resolve, 200));
  const remote = await peer.attach(key);
  await remote.put(Uint8Array.of(7));
  console.log(JSON.stringify({ codes, transport: remote.transport, queued: peer.discard(0) }));
  await context.close();
}

test('running out of memory is HAWSER_NO_RESOURCE, and loses no message', async (t) => {
  const owner = await opened(t);
  const region = owner.allocate(2 ** 30);
  const input = { address: owner.address, key: region.export() };
  const { ended } = start(t, withLittleMemory, input, { prefix: ['prlimit', `--as=${2 ** 32}`] });
  const sent = owner.accept().then((peer) => peer.send(region));
  const { stdout, stderr } = await ended;
  const expected = { codes: Array(3).fill('HAWSER_NO_RESOURCE'), transport: 'shm', queued: 1 };
  t.deepEqual(JSON.parse(stdout || 'null'), expected, stderr);
  await sent;
  t.is(region.bytes[0], 7);
});
