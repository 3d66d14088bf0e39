import { randomBytes } from 'node:crypto';
import test from 'ava';
import { opened } from './pair.js';
import { start } from './program.js';
import { stall } from './stall.js';
import { isPending } from './waiting.js';

const SIZE = 4 << 20;

async function lend(open, { address, size }) {
  const context = await open();
  const peer = await context.connect(address);
  const region = context.allocate(size);
  region.bytes.fill(7);
  await peer.send(Buffer.from(region.export()));
  await peer.receive().catch(() => {});
  await peer.close();
}

const endings = {
  'is killed': ({ child }) => child.kill('SIGKILL'),
  closes: ({ peer }) => peer.send(Buffer.alloc(0)),
  'is closed': ({ peer }) => peer.close(),
};

for (const transports of ['shm', 'tcp']) {
  /** A mapping of one peer's memory, and a third party that is reached by this transport. */
  async function setUp(t) {
    const context = await opened(t);
    const { child } = start(t, lend, { address: context.address, size: SIZE });
    const peer = await context.accept();
    const mapped = await (await peer.attach((await peer.receive()).data.toString())).map();
    // The last test holds back the packets of a long message, which threads would carry instead.
    const third = await opened(t, { transports, settings: { tcp: { threads: 0 } } });
    const [toThird, fromUs] = await Promise.all([context.connect(third.address), third.accept()]);
    return { child, peer, mapped, third, toThird, fromUs };
  }

  for (const [how, end] of Object.entries(endings)) {
    test.serial(
      `${transports}: a peer that ${how} does not wait for a third party that is sent its memory`,
      async (t) => {
        const sides = await setUp(t);
        const sent = sides.toThird.send(sides.mapped);
        await sides.toThird.flush();
        await end(sides);
        t.is((await sides.peer.closed)?.code, how === 'is killed' ? 'HAWSER_PEER_LOST' : undefined);
        await sides.peer.close();
        t.true(await isPending(sent));
        t.true((await sides.fromUs.receive()).data.equals(Buffer.alloc(SIZE, 7)));
        await sent;
      },
    );
  }

  test.serial(
    `${transports}: a killed peer does not wait for a third party that fills its memory`,
    async (t) => {
      const { child, peer, mapped, toThird, fromUs } = await setUp(t);
      const data = randomBytes(SIZE);
      const { reached, resume } = stall(t, toThird, { passes: 2 });
      const moved = Promise.all([toThird.receive({ into: mapped }), fromUs.send(data)]);
      await reached;
      child.kill('SIGKILL');
      t.is((await peer.closed).code, 'HAWSER_PEER_LOST');
      await peer.close();
      resume();
      await moved;
      t.true(data.equals(mapped.bytes));
    },
  );
}
