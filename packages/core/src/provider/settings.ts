/** What every setting declares. */
interface Declared<Type extends string, Value> {
  /** How its value is read and checked. */
  readonly type: Type;
  /** `undefined` means that the setting is optional. */
  readonly default: Value | undefined;
  /** One or two sentences for `hawser config`, editors and the manual. */
  readonly help: string;
  /**
   * Other libraries' variables that mean the same, the weakest first. They rank between the file and
   * our own variable.
   */
  readonly otherVariables?: readonly string[];
  /**
   * Checks a value of the right type. If it cannot work, give the reason as the rest of a sentence
   * that starts with the setting's name. `open` and `hawser config` show that as a warning.
   */
  review?(value: Value): string | undefined;
}

/** The range of a number. */
interface Bounds {
  /** The least value allowed. */
  readonly min?: number;
  /** The greatest value allowed. */
  readonly max?: number;
}

/**
 * One setting. A `size` is a number of bytes, which people may write as `64k` or `1.5 MiB`. A `range`
 * is one whole number, or the first and the last of several, written as `7000-7010`.
 */
export type Setting =
  | Declared<'boolean', boolean>
  | (Declared<'integer' | 'size', number> & Bounds)
  | (Declared<'string', string> & {
      /** Keeps the value out of every report and error. */
      readonly secret?: boolean;
      /** A `host` loses its brackets. A `path` becomes absolute, from the file that gives it. */
      readonly format?: 'host' | 'path';
    })
  | (Declared<'range', number | readonly [number, number]> & Bounds)
  | (Declared<'choice', string> & { readonly choices: readonly string[] })
  | Declared<'list', readonly string[]>;

/** Settings by their camelCase names. */
export type Settings = Readonly<Record<string, Setting>>;

/** The type of one setting's value. */
type ValueOf<S extends Setting> = S extends { readonly choices: readonly (infer Choice)[] }
  ? Choice
  : {
      boolean: boolean;
      integer: number;
      range: number | readonly [number, number];
      size: number;
      string: string;
      choice: string;
      list: readonly string[];
    }[S['type']];

/** The values that declared settings take. */
export type Values<S extends Settings> = {
  readonly [Name in keyof S]: ValueOf<S[Name]> | Extract<S[Name]['default'], undefined>;
};
