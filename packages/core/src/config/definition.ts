import { CONTRACT_VERSION, type ProviderDefinition } from '../provider/define.js';
import type { Setting } from '../provider/settings.js';
import { type Given, isMapping } from './given.js';
import { ownSections } from './own-sections.js';
import { expectation, parseValue } from './values.js';

const types: readonly unknown[] = [
  'boolean',
  'integer',
  'range',
  'size',
  'string',
  'choice',
  'list',
] satisfies Setting['type'][];

const reservedNames = [...ownSections.map(({ name }) => name), 'all'];

/**
 * Checks what a third party's package exports. `specifier` is how the package was named, if it was.
 */
export function checkDefinition(
  value: unknown,
  given: Given,
  specifier?: string,
): ProviderDefinition {
  const fault = faultOf(value);
  if (fault === undefined) return value as ProviderDefinition;
  const name = specifier ?? (isMapping(value) ? value.name : undefined);
  const label = typeof name === 'string' ? `the provider '${name}'` : 'a provider';
  throw given.error(`gives ${label}, which ${fault}.`);
}

function faultOf(value: unknown): string | undefined {
  if (!isMapping(value) || typeof value.contract !== 'number') {
    return 'is not a definition. It must be the result of defineProvider, and a package must export that by default';
  }
  const { name, contract, aliases = [], register, settings } = value;
  if (contract !== CONTRACT_VERSION) {
    const older = contract > CONTRACT_VERSION ? 'Hawser' : 'the provider';
    return `was written for contract ${contract}, while this Hawser has contract ${CONTRACT_VERSION}. Upgrade ${older}`;
  }
  if (typeof name !== 'string' || !/^[a-z][a-z\d]*(-[a-z\d]+)*$/.test(name)) {
    return 'needs a name of lower-case letters, digits and hyphens';
  }
  if (reservedNames.includes(name)) return `has the reserved name '${name}'. Choose another`;
  if (!isStrings(aliases)) return 'needs its aliases to be a list of strings';
  if (typeof register !== 'function') return 'needs a register function';
  if (!isMapping(settings)) return 'needs its settings to be a mapping of names to declarations';
  for (const [key, setting] of Object.entries(settings)) {
    const lack = /^[a-z][a-zA-Z\d]*$/.test(key) ? lackOf(setting) : 'a camelCase name';
    if (lack !== undefined) return `declares the setting '${key}' without ${lack}`;
  }
  return undefined;
}

function lackOf(declared: unknown): string | undefined {
  if (!isMapping(declared) || !types.includes(declared.type)) {
    return `a type among ${types.join(', ')}`;
  }
  if (typeof declared.help !== 'string') return 'help';
  if (declared.type === 'choice' && !isStrings(declared.choices)) return 'a list of choices';
  if (!isStrings(declared.otherVariables ?? [])) return 'a list of names as its otherVariables';
  if (typeof (declared.review ?? lackOf) !== 'function') return 'a function as its review';
  const setting = declared as unknown as Setting;
  if (setting.default === undefined) return undefined;
  const parsed = parseValue(setting, setting.default);
  return typeof parsed === typeof setting.default
    ? undefined
    : `a default that is ${setting.type === 'size' ? 'a number of bytes within its bounds' : expectation(setting)}`;
}

function isStrings(value: unknown): boolean {
  return Array.isArray(value) && value.every((item) => typeof item === 'string');
}
