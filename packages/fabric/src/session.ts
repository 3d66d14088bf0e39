import { type Fallbacks, HawserError, type Progress } from '@hawser/core/provider';
import { type KindJudge, Kinds } from './kinds.js';
import type { Profile } from './profile.js';
import { Station } from './station.js';

/** One context's use of libfabric, which a transport may share with a kind of memory. */
export class Session {
  readonly kinds: Kinds;
  opened: Station | undefined;
  private loaded: number | undefined;
  private closed = false;

  constructor(
    readonly profile: Profile,
    judge: KindJudge,
    private readonly progress: Progress,
    readonly fallbacks: Fallbacks,
  ) {
    this.kinds = new Kinds(profile.memory, judge, () => this.station.fabric, fallbacks);
  }

  /** Loads libfabric, and gives its version. */
  load(): number {
    return (this.loaded ??= this.profile.load());
  }

  /**
   * Opens the NICs. That is left until the first peer or device memory, because libfabric before 2.5
   * finds Neuron memory only if nrt_init came before its first fi_getinfo.
   */
  get station(): Station {
    if (this.closed) throw new HawserError('HAWSER_CLOSED', 'The context has been closed.');
    return (this.opened ??= new Station(this.profile, this.load(), this.progress));
  }

  get eagerBytes(): number {
    return this.opened?.fabric.traits.eagerBytes ?? this.profile.usualEagerBytes;
  }

  close(): void {
    if (!this.closed) this.opened?.close();
    this.closed = true;
  }
}
