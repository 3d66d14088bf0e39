import type { Context, Peer, Region, RemoteRegion } from '@hawser/core';
import { Patch } from '../bytes/patch.js';
import type { Shape } from '../bytes/shapes.js';
import type { Subject } from './subject.js';

export interface Channel {
  /** Waits until the other side has called it too, and gives that side's value. */
  readonly meet: <T = void>(value?: unknown) => Promise<T>;
  /** Names the current case, for the report of a failure or a hang. */
  readonly begin: (text: string) => void;
}

export interface Offer {
  readonly patch: Patch;
  readonly region: Region;
  readonly key: string;
}

/** What one half of a rule has to work with. */
export class Side {
  readonly kinds: readonly string[];
  readonly transport: string;
  readonly meet: Channel['meet'];
  readonly begin: Channel['begin'];

  constructor(
    readonly context: Context,
    readonly peer: Peer,
    subject: Subject,
    channel: Channel,
    /** Makes one more connection between the two contexts. Both sides call it. */
    readonly rejoin: () => Promise<Peer>,
  ) {
    this.kinds = [...new Set(['host', ...(subject.memory ?? [])])];
    this.transport = subject.transport;
    this.meet = channel.meet;
    this.begin = channel.begin;
  }

  place(shape: Shape, bytes: Uint8Array): Promise<Patch> {
    return Patch.create(this.context, shape, this.kinds, bytes);
  }

  /** Places the bytes, and hands a key to the other side's `take`. */
  async offer(shape: Shape, bytes: Uint8Array, access?: 'read'): Promise<Offer> {
    const patch = await this.place(shape, bytes);
    const region = patch.data as Region;
    const key = region.export({ access });
    await this.meet(key);
    return { patch, region, key };
  }

  async take(): Promise<RemoteRegion> {
    return this.peer.attach(await this.meet<string>());
  }

  /** Iterates over the cases, and calls `begin` for each. */
  *each<Case extends object>(cases: Iterable<Case>): Generator<Case> {
    for (const each of cases) {
      this.begin(JSON.stringify(each));
      yield each;
    }
  }
}
