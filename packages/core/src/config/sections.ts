import type { ProviderDefinition } from '../provider/define.js';
import type { Setting } from '../provider/settings.js';
import { type Given, isBlank } from './given.js';
import { readVariable } from './layers.js';
import { findNamed, fold, suggest, variableFor } from './names.js';
import type { Remarks } from './remarks.js';
import { complaint, isSecret, parseValue, readValue, type Value } from './values.js';

/** The settings of one provider, or of core. */
export type Section = Pick<ProviderDefinition, 'name' | 'aliases' | 'settings'>;

/** One setting, with the value that won. */
export interface Decided {
  /** Its key, after its section's name unless it is a top-level one. */
  readonly path: readonly string[];
  readonly setting: Setting;
  readonly value: Value | undefined;
  /** Where the value was written, or `undefined` for a default. */
  readonly given: Given | undefined;
}

/** The last layer wins. A wrong value is an error even where a later layer overrides it. */
export function decide(
  path: readonly string[],
  setting: Setting,
  layers: readonly Given[],
): Decided {
  const values = layers.map((given) => readValue(setting, given));
  return { path, setting, value: values.at(-1) ?? setting.default, given: layers.at(-1) };
}

/** `mappings` are the `settings` of the file and of the options. */
export function decideSections(
  sections: readonly Section[],
  mappings: readonly Given[],
  remarks: Remarks,
): Decided[] {
  const written = new Map(
    mappings.map((one) => [one.origin.layer, flatten(one, sections, remarks)]),
  );
  return sections.flatMap(({ name, settings }) =>
    Object.entries(settings).map(([key, setting]) => {
      const layers = [
        written.get('file')?.get(`${name}.${key}`),
        ...(setting.otherVariables ?? []).map((other) => readOther(other, setting, remarks)),
        readVariable(variableFor(name, key)),
        written.get('option')?.get(`${name}.${key}`),
      ];
      return decide(
        [name, key],
        setting,
        layers.filter((given) => given !== undefined),
      );
    }),
  );
}

/**
 * Reads another library's variable. That may take spellings that Hawser does not, so those only
 * warn.
 */
function readOther(name: string, setting: Setting, remarks: Remarks): Given | undefined {
  const given = readVariable(name);
  if (given === undefined || parseValue(setting, given.value) !== undefined) return given;
  remarks.warnings.push(`Hawser ignores ${name}, which ${complaint(setting, given.value)}`);
  return undefined;
}

/** What one layer sets, by `section.key` as they are declared. */
function flatten(
  mapping: Given,
  sections: readonly Section[],
  remarks: Remarks,
): Map<string, Given> {
  const found = new Map<string, Given>();
  for (const name of mapping.keys()) {
    const body = mapping.at(name);
    const keys = body.keys();
    const section = findNamed(name, sections);
    if (section === undefined) {
      remarks.noteAbsent(
        body,
        name,
        sections.map((known) => known.name),
      );
      if ([name, ...keys].some((word) => /tls|ssl/i.test(word))) {
        const remedy = "Move them to the section 'tcp'.";
        remarks.warnings.push(body.say(`has TLS settings that nothing here reads. ${remedy}`));
      }
      continue;
    }
    const declared = Object.keys(section.settings);
    for (const key of keys) {
      const given = body.at(key);
      const match = declared.find((other) => fold(other) === fold(key));
      if (match === undefined) throw given.error(`is unknown. ${suggest(key, declared)}`);
      if (isBlank(given.value)) {
        // An empty secret is an error, since it would silently turn off whatever it protects.
        if (given.value === undefined) continue;
        if (!isSecret(section.settings[match]!)) {
          if (/tls/i.test(match)) remarks.warnings.push(given.say('is empty, so it is not set.'));
          continue;
        }
        throw given.error("is empty. Leave it out, or give it, in quotes if it starts with '#'.");
      }
      const path = `${section.name}.${match}`;
      if (found.has(path)) throw given.error(`sets ${path} a second time. Keep one.`);
      found.set(path, given);
    }
  }
  return found;
}
