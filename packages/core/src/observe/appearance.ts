import { inspect, type InspectOptions } from 'node:util';

const pick = <T>(object: T, fields: readonly (keyof T)[]): object =>
  Object.fromEntries(fields.map((field) => [field, object[field]]));

/** Makes `console.log` show only these fields of a public object. */
export function printOnly<T extends object>(
  target: T,
  name: string,
  fields: readonly (keyof T)[],
): T {
  function print(this: T, _depth: number, options: InspectOptions): string {
    return `${name} ${inspect(pick(this, fields), options)}`;
  }
  return Object.defineProperty(target, inspect.custom, { value: print });
}

/** The same for `JSON.stringify` and loggers too. */
export function showOnly<T extends object>(
  target: T,
  name: string,
  fields: readonly (keyof T)[],
): T {
  function toJSON(this: T): object {
    return pick(this, fields);
  }
  Object.defineProperty(target, 'toJSON', { value: toJSON, writable: true, configurable: true });
  return printOnly(target, name, fields);
}
