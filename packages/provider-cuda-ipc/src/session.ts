import type { Fallbacks, Progress } from '@hawser/core/provider';
import { Copies } from './copies.js';
import { PinCache } from './pin-cache.js';
import type { CudaSettings } from './settings.js';
import { Tracer } from './tracer.js';

/** What one context's memory kind and transport have in common. */
export class Session {
  readonly tracer: Tracer;
  readonly copies: Copies;
  readonly pins: PinCache;

  constructor(
    readonly settings: CudaSettings,
    readonly progress: Progress,
    readonly fallbacks: Fallbacks,
  ) {
    this.tracer = new Tracer(settings.nvtx);
    this.pins = new PinCache(settings.pinnedBytes, fallbacks);
    this.copies = new Copies(settings.engine, fallbacks, {
      progress,
      spin: settings.spin,
      tracer: this.tracer,
      counters: { copies: 0, launches: 0, launchedPieces: 0 },
    });
  }
}
