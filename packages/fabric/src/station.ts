import { HawserError, type Progress } from '@hawser/core/provider';
import { Segment } from '@hawser/native';
import { Dispatcher } from './dispatcher.js';
import { Fabric } from './fabric.js';
import type { Profile } from './profile.js';
import { deregister, register } from './register.js';
import { RegistrationCache } from './registration-cache.js';

/** An open fabric, with what all its users share. */
export class Station {
  readonly fabric: Fabric;
  readonly dispatcher: Dispatcher;
  readonly cache: RegistrationCache;
  private spare: Segment | undefined;

  constructor(profile: Profile, library: number, progress: Progress) {
    const fabric = (this.fabric = new Fabric(profile, library));
    this.dispatcher = new Dispatcher(fabric, progress);
    this.cache = new RegistrationCache(
      {
        register: (rail, allocation, use) => register(fabric, rail, allocation, use),
        deregister: (registration) => deregister(fabric, registration),
      },
      profile.settings,
    );
    try {
      if (fabric.traits.cachesKeys) this.checkKeysEnd();
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** A place for bytes that nobody wants. */
  get scratch(): Segment {
    return (this.spare ??= Segment.create(1));
  }

  close(): void {
    this.dispatcher.close();
    this.spare?.free();
  }

  /** libfabric's own cache shows by giving two registrations of the same memory one key. */
  private checkKeysEnd(): void {
    const { fabric, scratch } = this;
    const twins = [0, 1].map(() => register(fabric, fabric.home, scratch, 'read'));
    for (const twin of twins) deregister(fabric, twin);
    if (twins[0]!.key !== twins[1]!.key) return;
    throw new HawserError(
      'HAWSER_UNREACHABLE',
      "libfabric was started earlier in this process with its registration cache on, so a revoked key would go on working. Open Hawser's context first.",
    );
  }
}
