import assert from 'node:assert/strict';
import { failsWith, sameBytes } from '../bytes/assertions.js';
import { seeded } from '../bytes/seeded.js';
import { exportable, REGION, regions } from '../bytes/shapes.js';
import { withPromise } from '../harness/rule.js';
import type { Side } from '../harness/side.js';
import { unlessMapped } from './routes.js';
import { LONG, MIXED, receiveNth, sendSeries } from './series.js';

const COUNT = 28;

async function die(side: Side): Promise<void> {
  await side.meet();
  process.kill(process.pid, 'SIGKILL');
}

const closing = withPromise(
  'What was sent before close still arrives, and then the peer is closed.',
  [
    {
      name: 'messages and puts that nobody awaited arrive ahead of a close',
      core: MIXED,
      async origin(side) {
        const remote = await side.take();
        const sends = await sendSeries(side, COUNT);
        void remote.put(seeded(1, LONG));
        await side.peer.close();
        await Promise.all(sends);
        assert.equal(await side.peer.closed, undefined);
        await failsWith('HAWSER_CLOSED', side.peer.send(seeded(0, 8)), remote.get(seeded(0, 8)));
      },
      async target(side) {
        const { peer } = side;
        const { patch } = await side.offer(REGION, seeded(0, LONG));
        for (let i = 0; i < COUNT; i++) await receiveNth(peer, i);
        await failsWith('HAWSER_CLOSED', peer.receive());
        assert.equal(await peer.closed, undefined);
        await patch.holds(seeded(1, LONG), 'the region');
        await failsWith('HAWSER_CLOSED', peer.send(seeded(0, 8)));
      },
    },
    {
      name: "short messages can be received after their sender's context has closed",
      async origin({ context, peer }) {
        for (let i = 0; i < 500; i++) void peer.send(seeded(i, 100));
        await context.close();
      },
      async target({ peer }) {
        assert.equal(await peer.closed, undefined);
        for (let i = 0; i < 500; i++)
          sameBytes((await peer.receive()).data, seeded(i, 100), `message ${i}`);
        await failsWith('HAWSER_CLOSED', peer.receive());
      },
    },
  ],
);

const dying = withPromise('A dead peer is noticed without traffic, and nothing waits for it.', [
  {
    name: 'a killed peer fails what is pending and what follows',
    core: MIXED,
    fatal: true,
    async origin(side) {
      const { peer, kinds } = side;
      const remotes = [];
      while (remotes.length < exportable(kinds).length) remotes.push(await side.take());
      const lent = await side.offer({ form: 'registered', kind: 'host' }, seeded(0, 64));
      const sources = await Promise.all(
        regions(kinds).map((shape) => side.place(shape, seeded(0, LONG))),
      );
      const pending = failsWith(
        'HAWSER_PEER_LOST',
        peer.receive(),
        peer.send(seeded(0, 8), { synchronous: true }),
        ...sources.map(({ data }) => peer.send(data)),
      );
      await peer.flush();
      await side.meet();
      assert.equal((await peer.closed)?.code, 'HAWSER_PEER_LOST');
      await pending;
      for (const remote of remotes) {
        await remote.revoked;
        const bytes = seeded(0, 8);
        await failsWith(
          'HAWSER_PEER_LOST',
          remote.put(bytes),
          remote.get(bytes),
          remote.swap(0, 1),
        );
      }
      await failsWith('HAWSER_PEER_LOST', peer.send(seeded(0, 8)), peer.flush());
      await lent.region.free();
      assert.equal(side.context.stats().peers, 0);
    },
    async target(side) {
      for (const shape of exportable(side.kinds)) await side.offer(shape, seeded(0, 64));
      await side.take();
      await die(side);
    },
  },
  {
    name: 'a peer that is killed amid transfers leaves none of them hanging',
    fatal: true,
    async origin(side) {
      const remote = await side.take();
      const { data } = await side.place(regions(side.kinds).at(-1)!, seeded(0, 1 << 20));
      const repeat = async (step: () => Promise<void>): Promise<void> => {
        for (;;) await step();
      };
      const loops = [() => remote.put(data), () => remote.get(data), () => side.peer.flush()];
      await Promise.all([failsWith('HAWSER_PEER_LOST', ...loops.map(repeat)), side.meet()]);
    },
    async target(side) {
      await side.offer(regions(side.kinds).at(-1)!, seeded(0, 1 << 20));
      await die(side);
    },
  },
  {
    name: "a mapping stays readable after its owner's death",
    skipReason: unlessMapped,
    fatal: true,
    async origin(side) {
      const mapped = await (await side.take()).map();
      await side.meet();
      assert.equal((await side.peer.closed)?.code, 'HAWSER_PEER_LOST');
      sameBytes(mapped.bytes, seeded(1, LONG), 'the mapping');
    },
    async target(side) {
      await side.offer(REGION, seeded(1, LONG));
      await die(side);
    },
  },
]);

export const parting = [...closing, ...dying];
