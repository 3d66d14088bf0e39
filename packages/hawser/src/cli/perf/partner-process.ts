// The second process of a local run. Its parent sends it the options and an address.
import { once } from 'node:events';
import type { OpenOptions } from '@hawser/core';
import { open } from '../../index.js';
import { serve } from './target.js';

process.on('disconnect', () => process.exit());
const [[options, address]] = (await once(process, 'message')) as [[OpenOptions, string]];
try {
  const context = await open(options);
  await serve(context, await context.connect(address));
} catch (error) {
  process.send?.((error as Error).message);
}
