import type { ProviderDefinition } from '../provider/define.js';
import type { Settings, Values } from '../provider/settings.js';
import type { Rule } from '../selection/rule.js';
import type { CoreSettings } from './core-settings.js';
import type { ShmemSettings } from './shmem-settings.js';

/** What `open` takes. An option overrides its variable, which overrides the file; `providers` adds up. */
export interface OpenOptions {
  /** `shm,tcp` for only these, or `^efa` for all but these. */
  readonly transports?: string | readonly string[];
  /** Makes a downgrade an error instead of a warning. */
  readonly strict?: boolean;
  /** More providers: definitions, or package names resolved from the configuration file's folder. */
  readonly providers?: readonly (ProviderDefinition | string)[];
  /** Preferences among transports, for some operations, memory or sizes. */
  readonly rules?: readonly Rule[];
  /** The configuration file, in place of the one that would be found. */
  readonly configFile?: string;
  /** By provider name, `core` and `shmem`. */
  readonly settings?: Readonly<Record<string, Readonly<Record<string, unknown>> | undefined>>;
}

export interface ConfiguredProvider {
  readonly definition: ProviderDefinition;
  readonly settings: Values<Settings>;
  /** Why `transports` rules it out, if it does. */
  readonly excluded: string | undefined;
  /** Whether `transports` asks for it by name. */
  readonly named: boolean;
}

export interface Configuration {
  readonly providers: readonly ConfiguredProvider[];
  readonly strict: boolean;
  readonly rules: readonly Rule[];
  readonly core: CoreSettings;
  readonly shmem: ShmemSettings;
}
