import { setTimeout as sleep } from 'node:timers/promises';
import { activities } from './activities.js';
import { dice, LONGEST } from './pattern.js';
import { Store } from './store.js';

const COMMON = [1, 8, 100, 4096, 9000, 30_001, 70_001, 256 << 10, 600_001];
/** Staging takes more than one buffer for the first of the last two, and threads copy the second. */
const SIZES = [...COMMON, ...COMMON, ...COMMON, 2 << 20, LONGEST];
const JOBS = 4;

/** What both sides must agree on. Small thresholds bring every message protocol into play. */
export function coreSettings(seed) {
  return [
    {},
    { maxEager: 200, maxMedium: 20_000, minRead: 50_000, runt: 4096 },
    { minRead: 4096, spin: 0 },
  ][seed % 3];
}

/** One side's half of a seeded mix of activities, in both directions. */
export class Traffic {
  steps = 0;
  #going = true;
  /** By activity that this side drives, its steps. */
  #strides = [];
  #errors = [];
  #stores = new Set();
  #drivers = [];
  #servers = [];

  constructor(context, peer, { device, everything }, seed, side) {
    const roll = dice(seed);
    for (let i = 0; i < (everything ? activities.length : JOBS); i++) {
      const { drive, serve } = activities[everything ? i : roll(activities.length)];
      const [size, variant, choices] = [SIZES[roll(SIZES.length)], roll(96), [roll(15), roll(15)]];
      const store = (which, exportable, byteLength = size) => {
        const choice = choices[which % 2] + which;
        const made = new Store(context, device, choice, byteLength, exportable);
        this.#stores.add(made);
        return made;
      };
      const going = () => (this.steps++, this.#strides[i]++, this.#going);
      const job = { peer, tag: 2 * i, size, variant, store, going };
      if (roll(2) === side) {
        this.#strides[i] = 0;
        this.#drivers.push(this.#outcomeOf(() => drive(job)));
      } else {
        this.#servers.push(this.#outcomeOf(() => serve(job)));
      }
    }
  }

  /** Resolves once each activity that this side drives has begun a step and finished it. */
  async headway() {
    const before = [...this.#strides];
    while (this.#strides.some((count, i) => count < before[i] + 2)) {
      if (this.#errors.length > 0) throw this.#errors[0];
      await sleep(5);
    }
  }

  /** Ends the activities that this side drives, and gives their errors. */
  async finish() {
    this.#going = false;
    return (await Promise.all(this.#drivers)).flat();
  }

  /** Once the peer is closed. Gives the errors of the activities that this side served. */
  async clear() {
    const errors = (await Promise.all(this.#servers)).flat();
    await Promise.all([...this.#stores].map((store) => store.free()));
    return errors;
  }

  async #outcomeOf(half) {
    try {
      await half();
      return [];
    } catch (error) {
      this.#errors.push(error);
      return [error];
    }
  }
}
