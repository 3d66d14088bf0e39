import { type Context, openContext, type OpenOptions } from '@hawser/core';
import { builtIns } from './built-ins.js';

export type * from '@hawser/core';
export { HawserError } from '@hawser/core';

/** Opens a context, with the built-in providers and any that the configuration adds. */
export function open(options?: OpenOptions): Promise<Context> {
  return openContext(builtIns, options);
}
