import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { isBuiltCheckout } from './baseline.js';
import type { Row } from './row.js';
import { efaRows } from './rows/efa.js';
import { gpuRows } from './rows/gpu.js';
import { idlePeerRows } from './rows/idle-peers.js';
import { peRows } from './rows/pes.js';
import { plainEchoRows } from './rows/plain-echo.js';
import { pythonRows } from './rows/python.js';
import { runtimeRows } from './rows/runtime.js';
import { servingRows } from './rows/serving.js';
import { shmRows } from './rows/shm.js';
import { tcpRows } from './rows/tcp.js';
import { ucxAt } from './ucx/locate.js';

const ROWS = [
  ...shmRows,
  ...tcpRows,
  ...plainEchoRows,
  ...idlePeerRows,
  ...efaRows,
  ...gpuRows,
  ...peRows,
  ...pythonRows,
  ...servingRows,
  ...runtimeRows,
];

export const HELP = `Usage: npm run bench -- [options]

  --only PATTERN     only the rows whose names match this regular expression
  --rounds N         how many times each row is measured (5)
  --baseline PATH    another built checkout: Hawser's side of each row also runs on its packages
  --no-peers         run only Hawser's side of each row
  --ucx PATH         ucx_perftest, or where it is installed; by default it is sought on PATH
  --timeout SECONDS  how long one measurement may take (60)
  --json             print JSON, with every sample, instead of a table
  --svg FILE         also save a chart of the ratios

The exit status is 1 if a measurement failed. A missed target is only reported.

Rows:
${ROWS.map(({ name }) => `  ${name}`).join('\n')}`;

export interface Options {
  readonly rows: readonly Row[];
  readonly rounds: number;
  readonly baseline: string | undefined;
  readonly ucx: string | undefined;
  readonly timeoutMs: number;
  readonly json: boolean;
  readonly svg: string | undefined;
  readonly help: boolean;
}

function count(flag: string, text: string): number {
  if (/^[1-9]\d{0,5}$/.test(text)) return Number(text);
  throw new Error(`${flag} takes a whole number from 1 up, not '${text}'.`);
}

/** npm runs a script in the package's folder, not the caller's. */
const given = (path: string): string => resolve(process.env.INIT_CWD ?? '.', path);

/** A target for the ratio goes with the peer. */
const alone = (row: Row): Row =>
  row.against ? { ...row, against: undefined, target: undefined } : row;

/** Throws if the usage is wrong. */
export function readOptions(args: string[]): Options {
  const { values } = parseArgs({
    args,
    options: {
      only: { type: 'string', default: '' },
      rounds: { type: 'string', default: '5' },
      baseline: { type: 'string' },
      'no-peers': { type: 'boolean', default: false },
      ucx: { type: 'string' },
      timeout: { type: 'string', default: '60' },
      json: { type: 'boolean', default: false },
      svg: { type: 'string' },
      help: { type: 'boolean', short: 'h', default: false },
    },
  });
  const { only, rounds, ucx, timeout, json, svg, help } = values;
  const rows = ROWS.filter(({ name }) => new RegExp(only, 'i').test(name));
  if (rows.length === 0) throw new Error(`No row matches '${only}'. --help lists them.`);
  const program = ucx === undefined ? ucx : ucxAt(given(ucx));
  if (ucx !== undefined && !program) throw new Error(`There is no ucx_perftest at ${ucx}.`);
  const baseline = values.baseline === undefined ? undefined : given(values.baseline);
  if (baseline !== undefined && !isBuiltCheckout(baseline)) {
    throw new Error(`There is no built checkout at ${baseline}. Run npm run build in one.`);
  }
  const timeoutMs = 1000 * count('--timeout', timeout);
  return {
    rows: values['no-peers'] ? rows.map(alone) : rows,
    baseline,
    rounds: count('--rounds', rounds),
    ucx: program,
    timeoutMs,
    json,
    svg: svg && given(svg),
    help,
  };
}
