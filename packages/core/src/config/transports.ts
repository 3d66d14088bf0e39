import type { ProviderDefinition } from '../provider/define.js';
import type { ConfiguredProvider } from './configuration.js';
import { generalSettings } from './general-settings.js';
import type { Given } from './given.js';
import { findNamed, fold, misspelt, suggest } from './names.js';
import type { Remarks } from './remarks.js';
import { readValue } from './values.js';

/** The parsed value of `transports`. */
export interface TransportFilter {
  /** The list in its normal form. */
  readonly list: readonly string[];
  judge(name: string): Pick<ConfiguredProvider, 'excluded' | 'named'>;
}

const everything: TransportFilter = {
  list: generalSettings.transports.default,
  judge: () => ({ excluded: undefined, named: false }),
};

/** Splits at commas, semicolons and spaces, none of which can be in a transport's name. */
export function splitNames(items: readonly string[]): string[] {
  return items
    .join()
    .replace(/\^\s+/g, '^')
    .split(/[\s,;]+/)
    .filter(Boolean);
}

export function readTransports(
  given: Given | undefined,
  installed: readonly ProviderDefinition[],
  remarks: Remarks,
): TransportFilter {
  if (given === undefined) return everything;
  const words = splitNames(readValue(generalSettings.transports, given) as string[]);
  const excluding = words[0]?.startsWith('^') === true;
  if (!excluding && words.some((word) => word.startsWith('^'))) {
    throw given.error("mixes two forms. Write 'a,b' for only these, or '^a,b' for all but these.");
  }
  const written = words.map((word) => word.replace(/^\^/, '')).filter(Boolean);
  if (written.length === 0) throw given.error("names no transport. Name one, or write 'all'.");
  const all = written.some((name) => fold(name) === 'all');
  if (all && excluding) throw given.error('excludes every transport. Name those to leave out.');

  const known = installed.map(({ name }) => name);
  const resolve = (name: string): string => {
    const found = findNamed(name, installed);
    if (found !== undefined) return found.name;
    const absent = `'${name}', which is not installed.`;
    if (!excluding) {
      throw given.error(
        `names ${absent} ${suggest(name, known)} Another needs its package in 'providers'.`,
      );
    }
    const meant = misspelt(name, known);
    if (meant === undefined) remarks.ignored.push(given.say(`excludes ${absent}`));
    else remarks.warnings.push(given.say(`excludes ${absent} Did you mean '${meant}'?`));
    return name;
  };
  const names = [...new Set(written.filter((name) => fold(name) !== 'all').map(resolve))];
  if (all) return everything;

  const list = names.map((name, index) => (excluding && index === 0 ? `^${name}` : name));
  const reason = given.say(`is '${list.join()}'`).replace(/^The /, 'the ');
  return {
    list,
    judge: (name) => ({
      excluded: names.includes(name) === excluding ? reason : undefined,
      named: names.includes(name) && !excluding,
    }),
  };
}
