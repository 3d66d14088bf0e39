import test from 'ava';
import { GRACE_MS } from '../../../core/dist/control/link.js';
import { attached, code } from './pair.js';
import { stuckProvider } from './stuck.js';
import { codeOf, isPending, outlivesGrace, until } from './waiting.js';

/** Aborts a transfer that the provider has started and does not finish. */
async function abandon(t, verb, makeData) {
  const { state, options } = stuckProvider();
  const sides = await attached(t, 4096, options);
  t.teardown(state.finish);
  const giveUp = new AbortController();
  const transfer = sides.remote[verb](makeData(sides.user), 0, { signal: giveUp.signal });
  await until(() => state.started.length > 0);
  // Timers fire in the order of their deadlines, however late they are.
  const early = isPending(Promise.race([transfer, sides.peer.closed]), GRACE_MS / 2);
  giveUp.abort();
  return { ...sides, state, transfer, early };
}

const region = (context) => context.allocate(4096);

for (const verb of ['put', 'get']) {
  test(`a ${verb} that never gives its memory back closes the peer, after the grace`, async (t) => {
    const { peer, transfer, early } = await abandon(t, verb, region);
    t.true(await early);
    await t.throwsAsync(transfer, code('ABORTED'));
    const error = await peer.closed;
    t.like(error, code('PEER_LOST'));
    t.regex(error.message, /still in use/);
    await codeOf(peer.flush());
  });

  test(`a ${verb} that gives its memory back within the grace leaves the peer open`, async (t) => {
    const { peer, state, transfer } = await abandon(t, verb, region);
    t.true(await isPending(transfer));
    state.finish();
    await t.throwsAsync(transfer, code('ABORTED'));
    t.true(await outlivesGrace(peer));
    await codeOf(peer.flush());
  });

  test(`a staged ${verb} borrows nothing, so it settles at once and needs no grace`, async (t) => {
    const { peer, state, transfer } = await abandon(t, verb, () => Buffer.alloc(4096));
    await t.throwsAsync(transfer, code('ABORTED'));
    t.true(await outlivesGrace(peer));
    t.is(state.started.length, 1);
    state.finish();
    await codeOf(peer.flush());
  });
}
