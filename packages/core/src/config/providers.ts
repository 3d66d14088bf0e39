import { dirname, isAbsolute, join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { messageOf } from '../errors.js';
import type { ProviderDefinition } from '../provider/define.js';
import { checkDefinition } from './definition.js';
import { generalSettings } from './general-settings.js';
import { type Given, isMapping } from './given.js';
import { readValue } from './values.js';

/**
 * The lists add up, so that an application's providers do not hide an operator's. A provider takes
 * the place of an earlier one of its name.
 */
export async function gatherProviders(
  builtIns: readonly ProviderDefinition[],
  lists: readonly Given[],
  fileName: string | undefined,
): Promise<ProviderDefinition[]> {
  const folder = fileName ? dirname(fileName) : process.cwd();
  const byName = new Map(builtIns.map((definition) => [definition.name, definition]));
  for (const [entry, given] of lists.flatMap(entriesOf)) {
    const definition =
      typeof entry === 'string'
        ? (await importProvider(entry.trim(), folder, given)).definition
        : checkDefinition(entry, given);
    byName.set(definition.name, definition);
  }
  return [...byName.values()];
}

function entriesOf(list: Given): [entry: unknown, given: Given][] {
  if (Array.isArray(list.value)) return list.value.map((entry, index) => [entry, list.at(index)]);
  return (readValue(generalSettings.providers, list) as string[]).map((name) => [name, list]);
}

/** Loads and checks a provider. `path` is its module's. */
export async function importProvider(
  specifier: string,
  folder: string,
  given: Given,
): Promise<{ definition: ProviderDefinition; path: string }> {
  const url = await locate(specifier, folder).catch((cause: unknown) => {
    throw given.error(
      `names '${specifier}', which cannot be found from ${folder}. Install it there, or give the path of its module, starting with './' or '/'. ${messageOf(cause)}`,
      { cause },
    );
  });
  const module = (await import(url.href).catch((cause: unknown) => {
    throw given.error(`names '${specifier}', which failed to load: ${messageOf(cause)}`, { cause });
  })) as { default?: unknown };
  // A compiler's CommonJS output keeps its default export one level down.
  const exported = module.default;
  const compiled = isMapping(exported) && exported.__esModule === true;
  const definition = checkDefinition(compiled ? exported.default : exported, given, specifier);
  return { definition, path: fileURLToPath(url) };
}

async function locate(specifier: string, folder: string): Promise<URL> {
  // Node 20's import.meta.resolve takes no parent, and require.resolve skips ESM-only exports.
  const { moduleResolve } = await import('import-meta-resolve');
  const isPath = isAbsolute(specifier) || /^\.\.?\//.test(specifier);
  const target = isPath ? pathToFileURL(resolve(folder, specifier)).href : specifier;
  return moduleResolve(target, pathToFileURL(join(folder, '/')), new Set(['node', 'import']));
}
