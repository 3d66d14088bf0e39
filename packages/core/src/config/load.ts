import { warn } from '../observe/warn.js';
import type { ProviderDefinition } from '../provider/define.js';
import type { Configuration, OpenOptions } from './configuration.js';
import { resolveConfiguration } from './resolve.js';

const warned = new Set<string>();

/** Merges the defaults, the file, the variables and the options. Each warning comes once. */
export async function loadConfiguration(
  options: OpenOptions | undefined,
  builtIns: readonly ProviderDefinition[],
): Promise<Configuration> {
  const { configuration, remarks } = await resolveConfiguration(options, builtIns);
  for (const warning of remarks.warnings) {
    if (!warned.has(warning)) warn('HAWSER_CONFIG', warning);
    warned.add(warning);
  }
  return configuration;
}
