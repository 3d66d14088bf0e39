import * as z from 'zod';
import type { Setting } from '../provider/settings.js';
import { generalSettings, rulesHelp } from './general-settings.js';
import { type Given, isBlank, type Path } from './given.js';
import { suggest } from './names.js';
import { settingSchema } from './setting-schema.js';
import { complaint, parseValue } from './values.js';

export const FORMAT_VERSION = 1;

function field(setting: Setting) {
  return z
    .unknown()
    .transform((value, context) => {
      if (isBlank(value)) return undefined;
      const parsed = parseValue(setting, value);
      if (parsed === undefined) context.addIssue(complaint(setting, value));
      return parsed;
    })
    .meta(settingSchema(setting));
}

function mapping<Fields extends z.ZodRawShape>(fields: Fields) {
  const keys = Object.keys(fields);
  return z.strictObject(fields, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `is unknown. ${suggest(issue.keys[0]!, keys)}`
        : `must be a mapping, with keys among ${keys.join(', ')}.`,
  });
}

const choice = (choices: readonly string[], help: string) =>
  field({ type: 'choice', choices, default: undefined, help });
const size = (help: string) => field({ type: 'size', default: undefined, help });

const conditions = mapping({
  operation: choice(['send', 'put', 'get', 'atomic'], 'The kind of operation.'),
  memory: field({ type: 'string', default: undefined, help: 'A memory kind, on either side.' }),
  minSize: size('The smallest size, inclusive.'),
  maxSize: size('The largest size, inclusive.'),
  locality: choice(['local', 'remote'], 'Whether the peer is on this host.'),
}).partial();

export const rulesShape = z
  .array(
    mapping({
      when: conditions.describe('Every condition given must hold.').nullish(),
      prefer: field({
        type: 'list',
        default: undefined,
        help: 'Transports, the most wanted first.',
      }).optional(),
    }).meta({ required: ['prefer'] }),
    'must be a list of rules, each with when and prefer.',
  )
  .describe(rulesHelp);

/** The sections of `settings` are checked later, since `providers` decides what they may hold. */
export const fileShape = mapping({
  $schema: z.string('must be a path or a URL.').describe('This schema, for editors.'),
  version: z.unknown().meta({ const: FORMAT_VERSION, description: "The file format's version." }),
  transports: field(generalSettings.transports),
  strict: field(generalSettings.strict),
  providers: field(generalSettings.providers),
  rules: rulesShape.nullable(),
  settings: z.unknown(),
}).partial();

export function check<Output>(shape: z.ZodType<Output>, given: Given): Output {
  const { data, error } = shape.safeParse(given.value);
  if (error === undefined) return data;
  const issue = error.issues[0]!;
  const unknownKey = issue.code === 'unrecognized_keys' ? [issue.keys[0]!] : [];
  throw given.at(...(issue.path as Path), ...unknownKey).error(issue.message);
}
