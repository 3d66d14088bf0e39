import type { MeetingPlace, OpenOptions } from '@hawser/core';
import { open } from '../../index.js';
import { print } from '../text.js';
import { serve } from './target.js';

/** Serves clients until a signal ends it. Gives the exit status. */
export async function listen(options: OpenOptions, place: MeetingPlace, json: boolean): Promise<0> {
  const context = await open(options);
  try {
    const { address } = await context.listen(place);
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void context.close());
    print(json ? JSON.stringify({ address }) : `hawser perf --connect ${address}`);
    for await (const peer of context) void serve(context, peer);
    return 0;
  } finally {
    await context.close();
  }
}
