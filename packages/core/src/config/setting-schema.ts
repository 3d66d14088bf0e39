import type { Setting } from '../provider/settings.js';
import { falsehoods, isSecret, truths } from './values.js';

export type JsonSchema = Record<string, unknown>;

const sizePattern = String.raw`^\s*(\d+(\.\d*)?|\.\d+)\s*(([kKmMgGtT][iI]?[bB]?|[bB])\s*)?$`;

/** What an editor should accept. It offers the usual spellings, and the loader takes a few more. */
export function settingSchema(setting: Setting): JsonSchema {
  const shown = setting.default !== undefined && !isSecret(setting);
  return {
    description: setting.help,
    ...typeSchema(setting),
    ...(shown && { default: setting.default }),
  };
}

function typeSchema(setting: Setting): JsonSchema {
  switch (setting.type) {
    case 'boolean':
      return { enum: [true, false, ...truths, ...falsehoods, 1, 0] };
    case 'integer':
      return { type: 'integer', ...bounds(setting.min, setting.max) };
    case 'range':
      return {
        anyOf: [
          { type: 'integer', ...bounds(setting.min, setting.max) },
          { type: 'string', pattern: String.raw`^\d+( ?[-:] ?\d+)?$` },
        ],
      };
    case 'size':
      return {
        anyOf: [
          { type: 'integer', ...bounds(setting.min ?? 0, setting.max) },
          { type: 'string', pattern: sizePattern },
        ],
      };
    case 'string':
      return { type: 'string' };
    case 'choice':
      return { enum: setting.choices };
    case 'list':
      return { anyOf: [{ type: 'array', items: { type: 'string' } }, { type: 'string' }] };
  }
}

function bounds(minimum: number | undefined, maximum: number | undefined): JsonSchema {
  return { ...(minimum !== undefined && { minimum }), ...(maximum !== undefined && { maximum }) };
}
