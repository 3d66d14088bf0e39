import assert from 'node:assert/strict';
import { scenarios as collectives } from './collectives.js';
import { scenarios as operations } from './operations.js';
import { scenarios as teams } from './teams.js';

const chosen = /^(put and get|atomics from all|a lock guards|a sum that rounds|the shared team)/;

/** For two hosts of two PEs each. */
export const scenarios = {
  async 'memory is shared on a host, and only there'(pe) {
    const array = await pe.allocate(Int32Array, 1);
    for (let rank = 0; rank < pe.size; rank++) {
      assert.equal((await pe.map(array, rank)) !== undefined, rank >> 1 === pe.rank >> 1);
    }
  },
  ...Object.fromEntries(
    Object.entries({ ...operations, ...teams, ...collectives }).filter(([name]) =>
      chosen.test(name),
    ),
  ),
};
