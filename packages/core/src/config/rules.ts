import type { ProviderDefinition } from '../provider/define.js';
import type { Rule } from '../selection/rule.js';
import type { Given } from './given.js';
import { findNamed } from './names.js';
import type { Remarks } from './remarks.js';
import { check, rulesShape } from './shape.js';
import { splitNames } from './transports.js';

/** Gives each transport its provider's own name, and drops those that are not installed. */
export function readRules(
  given: Given,
  installed: readonly ProviderDefinition[],
  remarks: Remarks,
): Rule[] {
  const known = installed.map(({ name }) => name);
  const rules = check(rulesShape, given).map((rule, index): Rule => {
    const list = given.at(index, 'prefer');
    const names = splitNames((rule.prefer ?? []) as string[]);
    if (names.length === 0) throw list.error('must name at least one transport.');
    if (names.some((name) => name.startsWith('^'))) {
      throw list.error("cannot exclude with '^'. List the transports to prefer.");
    }
    const prefer = names.flatMap((name) => {
      const found = findNamed(name, installed);
      if (found === undefined) remarks.noteAbsent(list, name, known);
      return found?.name ?? [];
    });
    return { when: readConditions(rule.when ?? {}, given.at(index, 'when')), prefer };
  });
  return rules.filter(({ prefer }) => prefer.length > 0);
}

function readConditions(parsed: Readonly<Record<string, unknown>>, given: Given): Rule['when'] {
  const stated = Object.entries(parsed).filter(([, value]) => value !== undefined);
  const when: Rule['when'] = Object.fromEntries(stated);
  if ((when.minSize ?? 0) > (when.maxSize ?? Infinity)) {
    throw given.at('minSize').error('is above maxSize, so the rule could never apply.');
  }
  if (when.memory === undefined) return when;
  const memory = when.memory.trim().toLowerCase();
  if (/^[\w-]+$/.test(memory)) return { ...when, memory };
  throw given
    .at('memory')
    .error(
      `must be the name of one memory kind, such as 'host', with no device number, not '${memory}'.`,
    );
}
