import type { Fallbacks, Progress } from '@hawser/core/provider';
import { Copies } from './copies.js';
import type { CudaSettings } from './settings.js';
import { Tracer } from './tracer.js';

/** What one context's memory kind and transport have in common. */
export class Session {
  readonly tracer: Tracer;
  readonly copies: Copies;

  constructor(
    readonly settings: CudaSettings,
    readonly progress: Progress,
    readonly fallbacks: Fallbacks,
  ) {
    this.tracer = new Tracer(settings.nvtx);
    this.copies = new Copies(settings.engine, fallbacks, {
      progress,
      spin: settings.spin,
      tracer: this.tracer,
      counters: { copies: 0, launches: 0, launchedPieces: 0 },
    });
  }
}
