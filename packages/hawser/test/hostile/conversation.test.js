// The victim only listens, so no spoiled address is ever dialled.
import { setTimeout as sleep } from 'node:timers/promises';
import test from 'ava';
import fc from 'fast-check';
import { Peer } from '../../../core/dist/api/peer.js';
import { HawserError, open } from 'hawser';
import { edits, grafts, runs, seed, word } from '../../../core/test/fuzzing.js';
import { pair, warnings } from '../api/pair.js';
import { Spoiler } from './spoiler.js';

const SIZE = 4096;
const LONG = 200_000;
const AT_ONCE = 25;
/** A spoiled message can leave both sides waiting for the other, as a silent peer would. */
const STALL_MS = 500;
const pages = { pageBytes: 8, from: Uint32Array.of(0, 2), to: Uint32Array.of(3, 1) };
const settings = { shm: { crossMemoryAttach: false }, core: { messageWindow: 256 << 10 } };

/** Both sides do this, which takes every kind of call and packet. */
async function converse(context, peer, key) {
  await peer.send(Buffer.from(key));
  const remote = await peer.attach((await peer.receive()).data.toString());
  await remote.put(Buffer.alloc(100, 1), 8);
  await remote.putPages(Buffer.alloc(32, 2), pages);
  await remote.getPages(Buffer.alloc(32), pages);
  await remote.compareSwap(0, 0n, 1n);
  await peer.flush();
  const region = context.allocate(LONG);
  for (const message of [Buffer.alloc(70_000), Buffer.alloc(LONG), region]) {
    await Promise.all([peer.send(message, { synchronous: true }), peer.receive()]);
  }
  await region.free();
  await remote.detach();
  await Promise.all([peer.send(Buffer.alloc(0)), peer.receive()]);
}

const spoilings = (turns) =>
  fc.record({
    turn: fc.noBias(fc.nat(turns - 1)),
    field: grafts,
    bytes: edits,
    type: fc.option(fc.integer({ min: 1, max: 16 }), { nil: undefined, freq: 2 }),
    word: fc.option(word, { nil: undefined, freq: 2 }),
  });

for (const transports of ['shm', 'tcp', '^shm,tcp,efa']) {
  test.serial(`${transports}: whatever a peer spoils, only that peer is lost`, async (t) => {
    warnings(t);
    const options = { transports, settings };
    const { owner: victim, peer: bystander, back } = await pair(t, options);
    const guarded = victim.allocate(3 * SIZE);
    const key = guarded.subregion(SIZE, SIZE).export();
    const served = new Map();
    const serve = async (peer) => {
      const failure = await converse(victim, peer, key).catch((error) => error);
      const disconnected = Peer.connectionOf(peer).link.error !== undefined;
      return { failure, disconnected, closed: await peer.closed };
    };
    void (async () => {
      for await (const peer of victim) served.set(peer.id, serve(peer));
    })();

    const outcomes = {};
    async function round(spoiling, patience) {
      const rogue = await open(options);
      const spoiler = new Spoiler(rogue, spoiling);
      const talk = rogue.connect(victim.address).then(async (peer) => {
        await converse(rogue, peer, rogue.allocate(SIZE).export());
        await peer.close();
      });
      const over = talk.catch(() => {});
      // The clock starts once something is spoiled, however slow the machine is until then.
      for (let late = false; await Promise.race([over, sleep(patience, true, { ref: false })]);) {
        if (late) break;
        late = spoiler.spoiled;
      }
      await rogue.close({ timeout: 1 }).catch(() => {});
      const { failure, disconnected, closed } = (await served.get(spoiler.id)) ?? {};
      const what = JSON.stringify(spoiling);
      for (const error of [failure, closed]) {
        if (error !== undefined) t.true(error instanceof HawserError, `${what}: ${error.stack}`);
      }
      if (/was disconnected/.test(failure?.message)) t.true(disconnected, what);
      const outcome = served.has(spoiler.id) ? ((closed ?? failure)?.code ?? 'fine') : 'refused';
      outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
      return spoiler.sent;
    }

    const turns = await round({ turn: -1 }, STALL_MS);
    t.deepEqual(outcomes, { fine: 1 });
    const all = fc.sample(spoilings(turns), { seed, numRuns: runs(100) });
    const work = async () => {
      for (let next; (next = all.pop());) await round(next, STALL_MS / 2);
    };
    await Promise.all(Array.from({ length: AT_ONCE }, work));
    t.log(outcomes);
    t.true(outcomes.HAWSER_PROTOCOL > 0 && outcomes.refused > 0);
    t.false(guarded.bytes.some((byte, at) => byte !== 0 && (at < SIZE || at >= 2 * SIZE)));
    await bystander.send(Buffer.from('still here'));
    t.is((await back.receive()).data.toString(), 'still here');
  });
}
