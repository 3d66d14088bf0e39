import { caching } from './caching.js';
import { copying } from './copying.js';
import { host } from './host.js';
import { libraries } from './libraries.js';
import { threads } from './threads.js';

/**
 * What must hold on the fake driver and on a GPU alike. Tests of leaks allocate `blockBytes` at a
 * time, and allow `slackBytes` for whatever else uses the GPU.
 */
export function behave(test, where) {
  for (const declare of [caching, copying, host, libraries, threads]) declare(test, where);
}
