import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { HawserError } from '../errors.js';
import type { OpenOptions } from './configuration.js';
import { Given, type Origin, spellPath } from './given.js';
import { suggest, variableFor } from './names.js';

export const fileVariable = variableFor('config');

const fileNames = ['json', 'yaml', 'yml'].map((extension) => `hawser.config.${extension}`);

const optionNames = Object.keys({
  transports: true,
  strict: true,
  providers: true,
  rules: true,
  configFile: true,
  settings: true,
} satisfies Record<keyof OpenOptions, true>);

const fromOptions: Origin = { layer: 'option', locate: spellPath };

/** The file, the variables and the options, as written and not yet parsed into settings. */
export class Layers {
  private constructor(
    readonly fileName: string | undefined,
    private readonly file: Given | undefined,
    private readonly options: Given,
  ) {}

  static async read(written: OpenOptions | undefined): Promise<Layers> {
    const options = new Given(written, fromOptions);
    for (const key of options.keys()) {
      if (optionNames.includes(key)) continue;
      throw options.at(key).error(`is unknown. ${suggest(key, optionNames)}`);
    }
    const name = findFile(options.optional('configFile') ?? readVariable(fileVariable));
    if (name === undefined) return new Layers(undefined, undefined, options);
    // The parser and the schema library take about 100 ms to load.
    const { readConfigurationFile } = await import('./file.js');
    return new Layers(name, await readConfigurationFile(name), options);
  }

  /** Each layer's value for a top-level key, the lowest priority first. */
  all(key: string, variable?: string): Given[] {
    const fromVariable = variable === undefined ? undefined : readVariable(variable);
    const layers = [this.file?.optional(key), fromVariable, this.options.optional(key)];
    return layers.filter((given) => given !== undefined);
  }
}

export function readVariable(name: string): Given | undefined {
  const value = process.env[name]?.trim();
  return value ? new Given(value, { layer: 'variable', locate: () => name }) : undefined;
}

function findFile(named: Given | undefined): string | undefined {
  if (named !== undefined) {
    if (typeof named.value !== 'string') throw named.error('must be the path of a file.');
    const name = resolve(named.value);
    if (existsSync(name)) return name;
    throw named.error(`names ${name}, which does not exist. Correct the path, or create the file.`);
  }
  const found = fileNames.filter((name) => existsSync(name));
  if (found.length <= 1) return found[0] && resolve(found[0]);
  throw new HawserError(
    'HAWSER_CONFIG',
    `${process.cwd()} has ${found.join(' and ')}. Keep one, or choose one with ${fileVariable}.`,
  );
}
