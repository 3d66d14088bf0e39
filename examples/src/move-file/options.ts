import { resolve } from 'node:path';
import { parseArgs } from 'node:util';

export const USAGE = 'Usage: npm start -- [FILE] [--memory host|cuda|cuda:N]';

export class UsageError extends Error {
  constructor(problem: string) {
    super(`${problem}. ${USAGE}`);
  }
}

export interface Options {
  readonly file: string;
  readonly memory: string;
  readonly help: boolean;
}

export function readOptions(args: string[]): Options {
  const { values, positionals } = parse(args);
  const { memory, help } = values;
  if (positionals.length > 1) throw new UsageError('Give one file');
  if (!/^(host|cuda(:\d+)?)$/.test(memory)) throw new UsageError(`Unknown memory '${memory}'`);
  // npm runs a script in the package's folder, and keeps the caller's in INIT_CWD.
  const file = resolve(process.env.INIT_CWD ?? '.', positionals[0] ?? process.execPath);
  return { file, memory, help };
}

function parse(args: string[]) {
  try {
    return parseArgs({
      args,
      allowPositionals: true,
      options: {
        memory: { type: 'string', default: 'host' },
        help: { type: 'boolean', short: 'h', default: false },
      },
    });
  } catch (error) {
    throw new UsageError((error as Error).message.replace(/\.\s.*/s, ''));
  }
}
