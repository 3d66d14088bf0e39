import { HawserError } from '../errors.js';

export type Path = readonly (string | number)[];

/** A file, a variable or the options. */
export interface Origin {
  readonly layer: 'file' | 'variable' | 'option';
  /** Where to look for the value at `path`: a file and line, or a name. */
  locate(path: Path): string;
}

export function spellPath(path: Path): string {
  const steps = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${keyOnly(key)}`));
  return steps.join('').replace(/^\./, '');
}

// YAML takes `{ key:value }` for one long key, and the value may be a secret.
function keyOnly(key: string): string {
  return key.replace(/[:=\s].*/s, '…');
}

export function isMapping(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === 'object' && value !== null && !(Symbol.iterator in value);
}

/** An empty value counts as not set. */
export function isBlank(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === 'string' && !value.trim());
}

/** A value from the configuration as it was written, with its origin for error messages. */
export class Given {
  constructor(
    readonly value: unknown,
    readonly origin: Origin,
    readonly path: Path = [],
  ) {}

  get source(): string {
    return this.origin.locate(this.path);
  }

  at(...keys: Path): Given {
    const value = keys.reduce<unknown>(
      (parent, key) => (parent as Record<string, unknown> | null | undefined)?.[key],
      this.value,
    );
    return new Given(value, this.origin, [...this.path, ...keys]);
  }

  /** The value at `key`, or `undefined` if that is blank. */
  optional(key: string): Given | undefined {
    const child = this.at(key);
    return isBlank(child.value) ? undefined : child;
  }

  keys(): string[] {
    if (isBlank(this.value)) return [];
    if (!isMapping(this.value)) throw this.error('must be a mapping of names to values.');
    return Object.keys(this.value);
  }

  /** Makes a sentence that names this value and its origin, and ends with `predicate`. */
  say(predicate: string): string {
    const { source, path } = this;
    switch (this.origin.layer) {
      case 'file':
        return `${source}: ${spellPath(path) || 'the file'} ${predicate}`;
      case 'variable':
        return `${source} ${predicate}`;
      case 'option':
        return `${path.length ? `The option ${source}` : 'The argument of open'} ${predicate}`;
    }
  }

  error(predicate: string, options?: ErrorOptions): HawserError {
    return new HawserError('HAWSER_CONFIG', this.say(predicate), options);
  }
}
