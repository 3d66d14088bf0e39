import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import type { ProviderDefinition } from '../provider/define.js';
import type { Settings, Values } from '../provider/settings.js';
import type { Configuration, OpenOptions } from './configuration.js';
import type { CoreSettings } from './core-settings.js';
import { generalSettings } from './general-settings.js';
import type { Given } from './given.js';
import { fileVariable, Layers, readVariable } from './layers.js';
import { guess, variableFor } from './names.js';
import { ownSections } from './own-sections.js';
import { gatherProviders } from './providers.js';
import { Remarks } from './remarks.js';
import { reviewSettings } from './review.js';
import { decide, type Decided, decideSections } from './sections.js';
import type { ShmemSettings } from './shmem-settings.js';
import { readTransports } from './transports.js';

/** A configuration, with where each of its values came from. */
export interface Resolution {
  readonly configuration: Configuration;
  readonly fileName: string | undefined;
  readonly decided: readonly Decided[];
  readonly givenRules: Given | undefined;
  readonly remarks: Remarks;
}

export async function resolveConfiguration(
  options: OpenOptions | undefined,
  builtIns: readonly ProviderDefinition[],
): Promise<Resolution> {
  const layers = await Layers.read(options);
  const remarks = new Remarks();
  const general = (key: keyof typeof generalSettings): Given[] => layers.all(key, variableFor(key));
  const summary = (key: keyof typeof generalSettings, value: readonly string[]): Decided => ({
    path: [key],
    setting: generalSettings[key],
    value,
    given: general(key).at(-1),
  });

  const installed = await gatherProviders(builtIns, general('providers'), layers.fileName);
  const added = installed.filter((definition) => !builtIns.includes(definition));
  const filter = readTransports(general('transports').at(-1), installed, remarks);
  const strict = decide(['strict'], generalSettings.strict, general('strict'));
  const sections = [...ownSections, ...installed];
  const settings = decideSections(sections, layers.all('settings'), remarks).map((one) =>
    anchored(one, layers.fileName),
  );
  const givenRules = layers.all('rules').at(-1);
  // Imported on demand, since it brings the schema library.
  const rules =
    givenRules && (await import('./rules.js')).readRules(givenRules, installed, remarks);

  const decided = [
    summary('transports', filter.list),
    strict,
    summary(
      'providers',
      added.map(({ name }) => name),
    ),
    ...settings,
  ];
  remarks.warnings.push(...strayVariables(decided), ...reviewSettings(settings));
  const configuration: Configuration = {
    providers: installed.map((definition) => ({
      definition,
      settings: valuesOf(definition.name, settings),
      ...filter.judge(definition.name),
    })),
    strict: strict.value === true,
    rules: rules ?? [],
    core: valuesOf('core', settings) as CoreSettings,
    shmem: valuesOf('shmem', settings) as ShmemSettings,
  };
  return { configuration, fileName: layers.fileName, decided, givenRules, remarks };
}

/** A path in a file is relative to that file, so that it means the same from any folder. */
function anchored(one: Decided, fileName: string | undefined): Decided {
  const { setting, value, given } = one;
  if (setting.type !== 'string' || setting.format !== 'path' || given === undefined) return one;
  const path = String(value)
    .trim()
    .replace(/^~(?=\/)/, homedir);
  return { ...one, value: resolve(given.origin.layer === 'file' ? dirname(fileName!) : '', path) };
}

function valuesOf(section: string, decided: readonly Decided[]): Values<Settings> {
  const own = decided.filter(({ path }) => path[0] === section);
  return Object.fromEntries(own.map(({ path, value }) => [path[1]!, value]));
}

function strayVariables(decided: readonly Decided[]): string[] {
  const prefix = variableFor('');
  const known = [
    fileVariable,
    ...decided.flatMap(({ path, setting }) => [
      variableFor(...path),
      ...(setting.otherVariables ?? []),
    ]),
  ];
  const ending = (name: string): string => name.slice(prefix.length);
  return Object.keys(process.env)
    .filter((name) => name.startsWith(prefix) && !known.includes(name) && readVariable(name))
    .map((name) => {
      const meant = guess(ending(name), known.map(ending));
      const remedy = meant ? `Did you mean ${prefix}${meant}?` : "'hawser config' lists them all.";
      return `${name} is not one of Hawser's variables, so it has no effect. ${remedy}`;
    });
}
