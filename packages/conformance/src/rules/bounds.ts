import assert from 'node:assert/strict';
import { briefPause, sameBytes } from '../bytes/assertions.js';
import { seeded } from '../bytes/seeded.js';
import { REGION } from '../bytes/shapes.js';
import { javaScriptBytes } from '../harness/holdings.js';
import { withPromise } from '../harness/rule.js';
import type { Side } from '../harness/side.js';

const NOTICES = 200;
const ROUNDS = 2000;
const PASSING = seeded(1, 4000);
/** The growth that is tolerated: half of the bytes that one run of rounds moves. */
const ALLOWANCE = ROUNDS * PASSING.length;

/**
 * The first run fills pools. The pauses are because buffers are given back a little after they are
 * collected.
 */
async function staysLevel({ meet }: Side, run: () => Promise<void>): Promise<void> {
  await run().then(meet);
  await briefPause().then(javaScriptBytes).then(briefPause);
  const before = javaScriptBytes();
  await meet().then(run).then(meet);
  let growth = Infinity;
  for (let tries = 0; growth > ALLOWANCE && tries < 25; tries++) {
    growth = (await briefPause().then(javaScriptBytes)) - before;
  }
  assert.ok(growth <= ALLOWANCE, `it holds ${growth >> 20} MiB more after the second run`);
  await meet();
}

export const bounds = withPromise(
  'Every queue is bounded in the bytes that it really holds, and a full one makes promises resolve later.',
  [
    {
      name: 'notices that nobody receives hold their puts back, and none is lost',
      core: { messageWindow: 4096 },
      async origin(side) {
        const remote = await side.take();
        let settled = 0;
        const putAll = async (): Promise<void> => {
          for (; settled < NOTICES; settled++) {
            await remote.put(seeded(1, 8), 0, { notify: { data: seeded(settled, 8) } });
          }
        };
        const done = putAll();
        for (let before = -1; before < settled;) {
          before = settled;
          await briefPause();
        }
        assert.ok(settled < NOTICES / 2, `${settled} puts settled with no notice received`);
        await Promise.all([done, side.meet()]);
      },
      async target(side) {
        await side.offer(REGION, seeded(0, 8));
        await side.meet();
        for (let i = 0; i < NOTICES; i++) {
          sameBytes((await side.peer.receive()).data, seeded(i, 8), `notice ${i}`);
        }
      },
    },
    {
      name: 'messages that pass a queued one leave no memory behind',
      core: { messageWindow: 2 << 20 },
      origin: (side) =>
        staysLevel(side, async () => {
          for (let i = 0; i < ROUNDS; i++) {
            await side.peer.send(seeded(i, 100), { tag: 1 });
            await side.peer.send(PASSING, { tag: 2 });
            await side.peer.send(PASSING, { tag: 2 });
          }
        }),
      async target(side) {
        await staysLevel(side, async () => {
          for (let i = 0; i < 2 * ROUNDS; i++) await side.peer.receive({ tag: 2 });
        });
        for (let i = 0; i < 2 * ROUNDS; i++) {
          sameBytes((await side.peer.receive()).data, seeded(i % ROUNDS, 100), `message ${i}`);
        }
      },
    },
  ],
);
