import { inspect } from 'node:util';
import { tidyHost } from '../provider/hosts.js';
import type { Setting, Settings, Values } from '../provider/settings.js';
import type { Given } from './given.js';
import { fold, guess } from './names.js';
import { formatSize, parseInteger, parseSize } from './sizes.js';

export type Value = NonNullable<Values<Settings>[string]>;

export const truths = ['true', 'on', 'yes', 'y', '1', 'enabled'];
export const falsehoods = ['false', 'off', 'no', 'n', '0', 'disabled'];

export function isSecret(setting: Setting): boolean {
  return setting.type === 'string' && setting.secret === true;
}

/** What a setting takes, in words. */
export function expectation(setting: Setting): string {
  switch (setting.type) {
    case 'boolean':
      return 'true or false (or on/off, yes/no, 1/0)';
    case 'integer':
      return `a whole number${range(setting.min, setting.max, String)}`;
    case 'range':
      return `a whole number or a range such as 7000-7010${range(setting.min, setting.max, String)}`;
    case 'size':
      return `a size such as 4096, 64k or 1.5 MiB${range(setting.min || undefined, setting.max, formatSize)}`;
    case 'string':
      return 'a string';
    case 'choice':
      return `one of ${setting.choices.join(', ')}`;
    case 'list':
      return 'a list of strings, or one string with commas';
  }
}

function range(
  min: number | undefined,
  max: number | undefined,
  spell: (bound: number) => string,
): string {
  if (min === undefined) return max === undefined ? '' : `, at most ${spell(max)}`;
  return max === undefined ? `, at least ${spell(min)}` : `, from ${spell(min)} to ${spell(max)}`;
}

/** Gives `undefined` if the setting cannot take the value. */
export function parseValue(setting: Setting, value: unknown): Value | undefined {
  if (setting.type === 'string') {
    if (typeof value !== 'string') return undefined;
    return setting.format === 'host' ? tidyHost(value) : value;
  }
  if (setting.type === 'range') return parseRange(value, setting.min, setting.max);
  if (setting.type === 'list') return parseList(value);
  const text = scalarText(value);
  if (text === undefined) return undefined;
  switch (setting.type) {
    case 'boolean':
      if (truths.includes(text.toLowerCase())) return true;
      return falsehoods.includes(text.toLowerCase()) ? false : undefined;
    case 'choice':
      return setting.choices.find((choice) => fold(choice) === fold(text));
    case 'integer':
      return within(parseInteger(text), setting.min, setting.max);
    case 'size':
      return within(parseSize(text), setting.min ?? 0, setting.max);
  }
}

function parseRange(value: unknown, min?: number, max?: number): Value | undefined {
  const ends: unknown[] = Array.isArray(value)
    ? value
    : (scalarText(value)?.split(/(?<!^)(?:[-–:]|\.\.)/, 3) ?? []);
  const [first, last] = ends.map((end) => within(parseInteger(scalarText(end) ?? ''), min, max));
  if (ends.length === 1) return first;
  return ends.length === 2 && first! <= last! ? [first!, last!] : undefined;
}

function within(value: number | undefined, min = -Infinity, max = Infinity): number | undefined {
  return Number.isSafeInteger(value) && value! >= min && value! <= max ? value : undefined;
}

function scalarText(value: unknown): string | undefined {
  const scalar = ['string', 'number', 'bigint', 'boolean'].includes(typeof value);
  return scalar ? String(value).trim() : undefined;
}

export function parseList(value: unknown): string[] | undefined {
  const items = Array.isArray(value) ? value.map(scalarText) : scalarText(value)?.split(/[,\n]/);
  if (!items?.every((item) => item !== undefined)) return undefined;
  return items.map((item) => item.trim()).filter(Boolean);
}

/** Why a setting cannot take a value. */
export function complaint(setting: Setting, value: unknown): string {
  const must = `must be ${expectation(setting)}`;
  // Do not quote a mapping or a list. It may be other settings, wrongly indented, with a secret
  // among them.
  if (isSecret(setting) || scalarText(value) === undefined) return `${must}.`;
  const best = setting.type === 'choice' ? guess(String(value), setting.choices) : undefined;
  // Cut a string too, since YAML joins an over-indented `key:value` to the line above.
  const shown = typeof value === 'string' ? value.replace(/(\s\w+[:=]).*/s, '$1…') : value;
  return `${must}, not ${inspect(shown)}.${best === undefined ? '' : ` Did you mean '${best}'?`}`;
}

export function readValue(setting: Setting, given: Given): Value {
  const value = parseValue(setting, given.value);
  if (value === undefined) throw given.error(complaint(setting, given.value));
  return value;
}
