// Calls the addon with wrong arguments, and names each call first in case it is the last.
import assert from 'node:assert/strict';
import { writeSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { runs, seed } from '../../../core/test/fuzzing.js';
import { calls, refused, Trusted } from './calls.js';
import { destroy, junk, meddling } from './junk.js';
import { native, Stage } from './stage.js';

// Gigabytes would be granted, and cleared.
const ALLOCATES = /Allocate|StartRail/;
const fits = (size) => typeof size === 'number' && size > 2 ** 30 && size < 2 ** 50;

native.cudaListDevices();
let count = 0;

/** `change` is given the arguments to alter, and those that it may. Says whether it threw. */
async function attempt(name, label, change) {
  writeSync(1, `${++count} ${name} ${label}\n`);
  const stage = new Stage();
  const sound = calls[name](stage);
  const args = sound.map((each) => (each instanceof Trusted ? each.value : each));
  const open = [...sound.keys()].filter((at) => !(sound[at] instanceof Trusted));
  change(args, open, stage);
  if (ALLOCATES.test(name)) args.forEach((each, at) => fits(each) && (args[at] = 2 ** 50));
  // To call host memory a device's is to give a false pointer.
  if (name === 'fabricRegister' && [1, 3].includes(args[5])) args[5] = 0;
  try {
    destroy(await native[name](...args));
    return false;
  } catch (error) {
    assert(error instanceof Error);
    return true;
  } finally {
    for (const made of [...stage.made.values()].reverse()) if (made !== stage.bytes) destroy(made);
    if (count % 256 === 0) await setImmediate(gc());
  }
}

const choices = fc.array(fc.tuple(fc.nat(), fc.nat(junk.length - 1)), {
  minLength: 2,
  maxLength: 2,
});

for (const name of process.argv.slice(2)) {
  let positions;
  const threw = await attempt(name, 'as it is', (_, open) => (positions = open));
  assert.equal(threw, name in refused, name);
  for (const at of positions) {
    for (const [index, make] of junk.entries()) {
      await attempt(name, `${at}=${index}`, (args, _, stage) => (args[at] = make(stage)));
    }
    await attempt(name, `meddling at ${at}`, (args) => {
      if (!Array.isArray(args[at])) return;
      const all = args.flat();
      args[at] = meddling(args[at], () => {
        all.forEach(destroy);
        gc();
      });
    });
  }
  if (positions.length < 2) continue;
  for (const pairs of fc.sample(choices, { seed, numRuns: runs(10) })) {
    await attempt(name, JSON.stringify(pairs), (args, open, stage) => {
      for (const [at, index] of pairs) args[open[at % open.length]] = junk[index](stage);
    });
  }
}
