import type { OpenOptions as UncheckedOptions } from '@hawser/core';
import type { SettingsBySection } from './setting-names.js';

/** What `open` takes. An option overrides its variable, which overrides the file; `providers` adds up. */
export interface OpenOptions extends Omit<UncheckedOptions, 'settings'> {
  /** By section: a provider's name, `core` or `shmem`. */
  readonly settings?: SettingsBySection;
}
