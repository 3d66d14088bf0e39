import { type Fallbacks, HawserError, type Progress } from '@hawser/core/provider';
import { USUAL_EAGER_BYTES } from './fabric.js';
import { Kinds } from './kinds.js';
import { loadLibrary } from './library.js';
import type { EfaSettings } from './settings.js';
import { Station } from './station.js';

/** One context's use of libfabric, which the transport and Gaudi memory share. */
export class Session {
  readonly kinds: Kinds;
  opened: Station | undefined;
  private loaded: number | undefined;
  private closed = false;

  constructor(
    readonly settings: EfaSettings,
    private readonly progress: Progress,
    fallbacks: Fallbacks,
  ) {
    this.kinds = new Kinds(this, fallbacks);
  }

  /** Loads libfabric, and gives its version. */
  load(): number {
    return (this.loaded ??= loadLibrary(this.settings));
  }

  /**
   * Opens the NICs. That is left until the first peer or device memory, because libfabric before 2.5
   * finds Neuron memory only if nrt_init came before its first fi_getinfo.
   */
  get station(): Station {
    if (this.closed) throw new HawserError('HAWSER_CLOSED', 'The context has been closed.');
    return (this.opened ??= new Station(this.settings, this.load(), this.progress));
  }

  get eagerBytes(): number {
    return this.opened?.fabric.eagerBytes ?? USUAL_EAGER_BYTES;
  }

  close(): void {
    if (!this.closed) this.opened?.close();
    this.closed = true;
  }
}
