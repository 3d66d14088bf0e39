import { setImmediate } from 'node:timers/promises';
import test from 'ava';
import { Board } from '../dist/progress/board.js';
import { Engine } from '../dist/progress/engine.js';

/** Watches an inflow that always gives this answer, once in each turn. Gives how many turns asked it. */
async function spins(engine, answer, turns) {
  let count = 0;
  for (let turn = 0; turn < turns; turn++) {
    let asked = false;
    engine.watch({ look: () => ((asked = true), answer) });
    await setImmediate();
    count += Number(asked);
  }
  return count;
}

const engineWith = (spin) => new Engine(new Board(undefined), spin);

test.serial('spins on an inflow that find nothing grow rarer', async (t) => {
  t.is(await spins(engineWith(50), 'nothing', 200), 7);
});

test.serial('spins go on while they deliver, or give way to other input', async (t) => {
  for (const answer of ['delivered', 'other']) t.is(await spins(engineWith(50), answer, 50), 50);
});

test.serial('with core.spin at 0, no inflow is spun on', async (t) => {
  t.is(await spins(engineWith(0), 'delivered', 10), 0);
});
