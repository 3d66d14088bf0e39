import { parseArgs } from 'node:util';
import { print, table } from './text.js';

/** The default export of each file in `commands/`, whose name is the command's. */
export interface Command {
  readonly summary: string;
  /** Gives the exit status. */
  main(name: string, args: readonly string[]): Promise<number>;
}

/** The command line itself is wrong. */
export class UsageError extends Error {}

interface Option {
  readonly type: 'boolean' | 'string';
  readonly short?: string;
  /** What the help calls a string option's value. */
  readonly placeholder?: string;
  readonly help: string;
}

type Options = Readonly<Record<string, Option>>;

type Parsed<O extends Options> = {
  readonly [Name in keyof O]?: O[Name]['type'] extends 'string' ? string : boolean;
};

/** Makes a command that takes options and at most one operand, with its `--help`. */
export function defineCommand<const O extends Options>(definition: {
  readonly summary: string;
  readonly options: O;
  /** What the help calls the one operand, if the command needs one. */
  readonly operand?: string;
  run(values: Parsed<O>, operand: string): Promise<number>;
}): Command {
  const { summary, operand } = definition;
  const options: Options = {
    ...definition.options,
    help: { type: 'boolean', short: 'h', help: 'Show this' },
  };
  return {
    summary,
    async main(name, args) {
      const { values, positionals } = parse(name, args, options, operand !== undefined);
      if (values.help === true) {
        const usage = `hawser ${name} [options]${operand ? ` <${operand}>` : ''}`;
        const rows = Object.entries(options).map(helpRow);
        print(`Usage: ${usage}\n\n${summary}.\n\nOptions:\n${table(rows)}`);
        return 0;
      }
      const [given = ''] = positionals;
      if (operand !== undefined && (given === '' || positionals.length > 1)) {
        throw new UsageError(`Name one ${operand}.\nSee 'hawser ${name} --help'.`);
      }
      return definition.run(values as Parsed<O>, given);
    },
  };
}

function parse(
  name: string,
  args: readonly string[],
  options: Options,
  allowPositionals: boolean,
): { values: Record<string, unknown>; positionals: string[] } {
  try {
    return parseArgs({ args: [...args], options, allowPositionals });
  } catch (cause) {
    const message = `${(cause as Error).message}\nSee 'hawser ${name} --help'.`;
    throw new UsageError(message, { cause });
  }
}

function helpRow([name, { short, placeholder, help }]: [string, Option]): string[] {
  const flags = `${short ? `-${short},` : '   '} --${name}`;
  return [placeholder ? `${flags} <${placeholder}>` : flags, help];
}
