import fc from 'fast-check';
import { interruptions } from './model-interruptions.js';
import { lifetimes } from './model-lifetimes.js';
import { operations } from './model-operations.js';
import { streams } from './model-streams.js';
import { CONTEXTS, World } from './model-world.js';
import { dice } from './pattern.js';
import { coreSettings } from './traffic.js';

const commands = { ...lifetimes, ...operations, ...streams, ...interruptions };
const weights = {
  restart: 1,
  closePeer: 1,
  detach: 1,
  revoke: 2,
  free: 2,
  attach: 6,
  put: 12,
  send: 14,
  freeTarget: 2,
};

const command = fc.tuple(
  fc.oneof(
    ...Object.keys(commands).map((name) => ({
      arbitrary: fc.constant(name),
      weight: weights[name] ?? (name in lifetimes ? 2 : 5),
    })),
  ),
  fc.noShrink(fc.noBias(fc.nat())),
);

/** Gives how many commands ran. A failure names the shortest sequence that it could find. */
export async function check({ subject, seed, runs }) {
  let count = 0;
  async function play(settings, sequence) {
    const world = new World(subject, coreSettings(settings));
    for (let i = 0; i < CONTEXTS; i++) await world.open(i);
    try {
      for (const [name, choices] of sequence) await commands[name](world, dice(choices));
      await world.end();
      count += sequence.length;
    } finally {
      await Promise.allSettled(world.contexts.map((context) => context.close({ timeout: 5000 })));
    }
  }
  const sequences = fc.array(command, { maxLength: 150, size: 'max' });
  await fc.assert(fc.asyncProperty(fc.nat(2), fc.noBias(sequences), play), {
    seed,
    numRuns: runs,
    timeout: 20_000,
    includeErrorInReport: true,
    endOnFailure: process.env.RELIABILITY_SHRINK === undefined,
  });
  return count;
}
