import { existsSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { runJob } from '@hawser/shmem/run';
import { type Command, UsageError } from '../command.js';
import { print, table } from '../text.js';

const summary = 'Run a program as several PEs on this host';
const MAX_PES = 65_536;

const options = {
  pes: { type: 'string', short: 'n' },
  grace: { type: 'string' },
  help: { type: 'boolean', short: 'h' },
} as const;

const help = `Usage: hawser run -n <count> <program> [arguments]

${summary}. A JavaScript or TypeScript file
runs with this Node; any other program is a command, such as 'node --inspect app.js'.

Options:
${table([
  ['-n, --pes <count>', 'How many PEs to start'],
  ['--grace <seconds>', 'How long the PEs have to end, once told to, before they are killed (2)'],
  ['-h, --help', 'Show this'],
])}`;

function usageError(message: string, cause?: unknown): UsageError {
  return new UsageError(`${message}\nSee 'hawser run --help'.`, { cause });
}

/** Options after the program's name belong to the program. */
function parse(given: readonly string[]): {
  pes?: string;
  grace?: string;
  help?: boolean;
  command: string[];
} {
  // -np is how mpirun spells it.
  const args = given.map((arg, i) => (i === 0 && arg === '-np' ? '-n' : arg));
  const { tokens } = parseArgs({ args, options, strict: false, tokens: true });
  const end = tokens.find(({ kind }) => kind === 'positional')?.index ?? args.length;
  try {
    return { ...parseArgs({ args: args.slice(0, end), options }).values, command: args.slice(end) };
  } catch (cause) {
    throw usageError((cause as Error).message, cause);
  }
}

const run: Command = {
  summary,
  async main(_name, args) {
    const { pes, grace, command, help: helping } = parse(args);
    if (helping) {
      print(help);
      return 0;
    }
    if (pes === undefined) throw usageError('Say how many PEs to start, with -n.');
    if (!/^[1-9]\d*$/.test(pes) || Number(pes) > MAX_PES) {
      throw usageError(`-n takes a whole number from 1 to ${MAX_PES}, not '${pes}'.`);
    }
    if (grace !== undefined && !/^\d{1,5}(\.\d+)?s?$/.test(grace)) {
      throw usageError(`--grace takes a number of seconds, below 100000, not '${grace}'.`);
    }
    const graceMs = grace === undefined ? undefined : 1000 * parseFloat(grace);
    const [program] = command;
    if (!program) throw usageError('Name the program to run.');
    if (!/\.[cm]?[jt]s$/.test(program)) return runJob(command, Number(pes), graceMs);
    if (!existsSync(program)) throw usageError(`There is no file ${program}.`);
    return runJob([process.execPath, ...command], Number(pes), graceMs);
  },
};

export default run;
