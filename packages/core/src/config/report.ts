import * as z from 'zod';
import type { ProviderDefinition } from '../provider/define.js';
import type { Setting, Settings } from '../provider/settings.js';
import type { Rule } from '../selection/rule.js';
import type { Given, Origin } from './given.js';
import { suggest, variableFor } from './names.js';
import { ownSections } from './own-sections.js';
import type { Resolution } from './resolve.js';
import type { Decided } from './sections.js';
import { type JsonSchema, settingSchema } from './setting-schema.js';
import { fileShape } from './shape.js';
import { expectation, isSecret, type Value } from './values.js';

interface Provenance {
  readonly layer: 'default' | Origin['layer'];
  /** `default`, a file and line, a variable's name or an option's. */
  readonly source: string;
}

/** One setting, as `hawser config` shows it. */
export interface SettingReport extends Provenance {
  /** A top-level key, or `section.key` within `settings`. */
  readonly name: string;
  readonly type: Setting['type'];
  /** What it takes, in words. */
  readonly takes: string;
  /** Null if it is unset. A secret that is set reads `(secret)`. */
  readonly value: Value | null;
  readonly default: Value | null;
  readonly variable: string;
  readonly help: string;
}

/** All that `hawser config` shows. */
export interface ConfigurationReport {
  readonly file: string | null;
  readonly settings: readonly SettingReport[];
  readonly rules: Provenance & { readonly value: readonly Rule[] };
  /** What `open` would warn of, and rules that can never apply. */
  readonly warnings: readonly string[];
  /** Mentions of providers that are not installed. */
  readonly ignored: readonly string[];
}

/** `kinds` are the memory kinds that the providers supply. */
export function describeResolution(
  resolution: Resolution,
  kinds: readonly string[],
): ConfigurationReport {
  const unknown = resolution.configuration.rules
    .flatMap(({ when }) => when.memory ?? [])
    .filter((memory) => !kinds.includes(memory))
    .map((memory) =>
      resolution.givenRules!.say(
        `names the memory kind '${memory}', which no provider here supplies, so that rule never applies. ${suggest(memory, kinds)}`,
      ),
    );
  return {
    file: resolution.fileName ?? null,
    settings: resolution.decided.map(describeSetting),
    rules: { value: resolution.configuration.rules, ...provenance(resolution.givenRules) },
    warnings: [...resolution.remarks.warnings, ...unknown],
    ignored: resolution.remarks.ignored,
  };
}

function describeSetting({ path, setting, value, given }: Decided): SettingReport {
  const show = (shown: Value | undefined): Value | null =>
    shown !== undefined && isSecret(setting) ? '(secret)' : (shown ?? null);
  return {
    name: path.join('.'),
    type: setting.type,
    takes: expectation(setting),
    value: show(value),
    default: show(setting.default),
    ...provenance(given),
    variable: variableFor(...path),
    help: setting.help,
  };
}

function provenance(given: Given | undefined): Provenance {
  return { layer: given?.origin.layer ?? 'default', source: given?.source ?? 'default' };
}

/** The JSON Schema of a configuration file, for editors. Other providers' sections may hold anything. */
export function configurationSchema(providers: readonly ProviderDefinition[]): JsonSchema {
  const sections = [...ownSections, ...providers];
  const settings = z.unknown().meta({
    description: "Settings by provider name, and under 'core' and 'shmem'.",
    type: 'object',
    properties: Object.fromEntries(sections.map((one) => [one.name, sectionSchema(one.settings)])),
    additionalProperties: { type: 'object' },
  });
  const shape = fileShape.extend({ settings: settings.optional() });
  return z.toJSONSchema(shape.meta({ title: 'Hawser configuration' }), {
    io: 'input',
    target: 'draft-7',
  });
}

function sectionSchema(settings: Settings): JsonSchema {
  const entries = Object.entries(settings).map(([key, setting]) => [key, settingSchema(setting)]);
  return { type: 'object', properties: Object.fromEntries(entries), additionalProperties: false };
}
