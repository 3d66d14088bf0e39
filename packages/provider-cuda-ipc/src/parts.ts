import type { Fallbacks, Progress, Values } from '@hawser/core/provider';
import { Copies } from './copies.js';
import type { settings } from './settings.js';
import { Tracer } from './tracer.js';

/** What one context's memory kind and transport have in common. */
export class Parts {
  readonly tracer: Tracer;
  readonly copies: Copies;

  constructor(
    readonly options: Values<typeof settings>,
    readonly progress: Progress,
    readonly fallbacks: Fallbacks,
  ) {
    this.tracer = new Tracer(options.nvtx);
    this.copies = new Copies(options.engine, fallbacks, {
      progress,
      spin: options.spin,
      tracer: this.tracer,
      counters: { copies: 0, launches: 0, launchedPieces: 0 },
    });
  }
}
