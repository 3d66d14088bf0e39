import { inspect, type InspectOptions } from 'node:util';

/** Makes `console.log` show only these fields of an object, whose insides lead to secrets. */
export function printOnly<T extends object>(
  target: T,
  name: string,
  fields: readonly (keyof T)[],
): T {
  function value(this: T, _depth: number, options: InspectOptions): string {
    const shown = Object.fromEntries(fields.map((field) => [field, this[field]]));
    return `${name} ${inspect(shown, options)}`;
  }
  return Object.defineProperty(target, inspect.custom, { value });
}
