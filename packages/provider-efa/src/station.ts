import type { HawserError, Progress } from '@hawser/core/provider';
import { Segment } from '@hawser/native';
import { Dispatcher } from './dispatcher.js';
import { Fabric } from './fabric.js';
import { deregister, register } from './register.js';
import { RegistrationCache } from './registration-cache.js';
import type { EfaSettings } from './settings.js';
import { warnOnce } from './warn.js';

/** An open fabric, with what all its users share. */
export class Station {
  readonly fabric: Fabric;
  readonly dispatcher: Dispatcher;
  readonly cache: RegistrationCache;
  private spare: Segment | undefined;

  constructor(
    readonly settings: EfaSettings,
    library: number,
    progress: Progress,
  ) {
    const fabric = (this.fabric = new Fabric(settings, library));
    this.dispatcher = new Dispatcher(fabric, progress);
    this.cache = new RegistrationCache(
      {
        register: (rail, allocation, use) => register(fabric, rail, allocation, use),
        deregister(registration) {
          try {
            deregister(fabric, registration);
          } catch (error) {
            warnOnce(
              'HAWSER_NO_RESOURCE',
              `${(error as HawserError).message} Its pages stay pinned.`,
            );
          }
        },
      },
      settings,
    );
  }

  /** A place for bytes that nobody wants. */
  get scratch(): Segment {
    return (this.spare ??= Segment.create(1));
  }

  close(): void {
    this.dispatcher.close();
    this.spare?.free();
  }
}
