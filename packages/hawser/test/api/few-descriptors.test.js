import test from 'ava';
import { opened } from './pair.js';
import { start } from './program.js';

const COUNT = 150;
const SIZE = 300_000;

/** Matches every message at once, with only `spare` descriptors left. */
async function receiveAll(open, { transports, address, count, spare }) {
  const { closeSync, openSync } = await import('node:fs');
  const context = await open({ transports });
  const peer = await context.connect(address);
  await peer.attach((await peer.receive({ tag: 1 })).data.toString());
  await peer.send(Buffer.alloc(0));
  await peer.receive({ tag: 2 });
  const held = [];
  try {
    for (;;) held.push(openSync('/dev/null'));
  } catch {
    held.splice(0, spare).forEach((each) => closeSync(each));
  }
  const messages = await Promise.all(Array.from({ length: count }, () => peer.receive()));
  held.forEach((each) => closeSync(each));
  await context.close();
  console.log(messages.filter(({ data }, i) => data.equals(Buffer.alloc(data.length, i))).length);
}

for (const [transports, spare] of [
  ['shm', 0],
  ['shm', 3],
  ['shm', 40],
  ['tcp', 0],
]) {
  test.serial(
    `${transports}: messages from regions all arrive with ${spare} descriptors to spare`,
    async (t) => {
      const context = await opened(t, { transports });
      const input = { transports, address: context.address, count: COUNT, spare };
      const prefix = ['sh', '-c', 'ulimit -n 128 && exec "$@"', 'sh'];
      const { ended } = start(t, receiveAll, input, { prefix });
      const peer = await context.accept();
      const [keyed, unkeyed] = [context.allocate(COUNT * SIZE), context.allocate(COUNT * SIZE)];
      await peer.send(Buffer.from(keyed.export()), { tag: 1 });
      await peer.receive();
      const sent = Array.from({ length: COUNT }, (_, i) => {
        const source = [keyed, unkeyed][i % 3]?.subregion(i * SIZE, SIZE) ?? context.allocate(SIZE);
        source.bytes.fill(i);
        return peer.send(source);
      });
      await Promise.all([...sent, peer.send(Buffer.alloc(0), { tag: 2 })]);
      t.like(await ended, { status: 0, stdout: `${COUNT}\n` });
    },
  );
}
