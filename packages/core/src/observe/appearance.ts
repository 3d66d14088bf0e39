import { inspect, type InspectOptions } from 'node:util';

/** Makes `console.log`, `JSON.stringify` and loggers show only these fields of a public object. */
export function showOnly<T extends object>(
  target: T,
  name: string,
  fields: readonly (keyof T)[],
): T {
  function toJSON(this: T): object {
    return Object.fromEntries(fields.map((field) => [field, this[field]]));
  }
  function print(this: T, _depth: number, options: InspectOptions): string {
    return `${name} ${inspect(toJSON.call(this), options)}`;
  }
  return Object.defineProperties(target, {
    toJSON: { value: toJSON, writable: true, configurable: true },
    [inspect.custom]: { value: print },
  });
}
