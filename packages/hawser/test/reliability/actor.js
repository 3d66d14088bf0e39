import * as base from '../../../../test/actor.js';

/** It runs one module of this folder. */
export class Actor extends base.Actor {
  constructor(module, { env, prefix, patience } = {}) {
    super(new URL(`${module}.js`, import.meta.url), {
      env,
      prefix,
      patience,
      flags: ['--expose-gc'],
    });
  }
}

export function hire(t, module, launch) {
  return new Actor(module, launch).stopWith(t);
}
