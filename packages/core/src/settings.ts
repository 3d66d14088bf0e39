import type { OpenOptions } from './config/configuration.js';
import type { CoreSettings } from './config/core-settings.js';
import { loadConfiguration } from './config/load.js';
import type { ShmemSettings } from './config/shmem-settings.js';
import type { ProviderDefinition } from './provider/define.js';
import type { Settings, Values } from './provider/settings.js';

export { parseSize } from './config/sizes.js';

/** The value of every setting, by section. */
export interface LoadedSettings {
  readonly core: CoreSettings;
  readonly shmem: ShmemSettings;
  readonly providers: Readonly<Partial<Record<string, Values<Settings>>>>;
}

/** The settings that `openContext` would find, for the layer above it. */
export async function loadSettings(
  options: OpenOptions | undefined,
  builtIns: readonly ProviderDefinition[],
): Promise<LoadedSettings> {
  const { core, shmem, providers } = await loadConfiguration(options, builtIns);
  const entries = providers.map(({ definition, settings }) => [definition.name, settings] as const);
  return { core, shmem, providers: Object.fromEntries(entries) };
}
