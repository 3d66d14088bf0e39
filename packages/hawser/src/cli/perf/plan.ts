import type { MeetingPlace, OpenOptions } from '@hawser/core';
import { parseSize } from '@hawser/core/settings';
import { UsageError } from '../command.js';
import { reportOptions } from '../report-options.js';

const TESTS = ['put', 'get', 'send', 'atomic', 'pages'] as const;
const SIZES = '8,512,32k,1m,16m';

export type TestName = (typeof TESTS)[number];

const valued = (placeholder: string, help: string) =>
  ({ type: 'string', placeholder, help }) as const;

export const options = {
  tests: { ...valued('list', `Some of ${TESTS.join(',')} (all)`), short: 't' },
  sizes: { ...valued('list', `Sizes, or ranges such as 1k:1m that double (${SIZES})`), short: 's' },
  transports: valued('list', 'Only these, or all but these, as in shm,tcp or ^efa'),
  memory: { ...valued('kind', "This side's memory, such as cuda:0 (host)"), short: 'm' },
  'remote-memory': valued('kind', "The other side's memory (the same)"),
  buffers: { type: 'boolean', help: 'Use ordinary Buffers where a region is not needed' },
  window: valued('count', 'Operations in flight while bandwidth and rate are measured (32)'),
  pages: valued('count', 'Scattered pages in one call (256, fewer if they pass 64 MiB)'),
  time: valued('ms', 'How long each figure is measured, after as long a warm-up (100)'),
  listen: valued('place', 'Be the server, at host:port or a path, until stopped'),
  connect: valued('address', 'Be the client of the server that printed this address'),
  svg: valued('file', 'Also save a chart'),
  ...reportOptions,
} as const;

type Values = {
  readonly [Name in keyof typeof options]?: (typeof options)[Name]['type'] extends 'string'
    ? string
    : boolean;
};

export interface Plan {
  readonly open: OpenOptions;
  readonly tests: readonly TestName[];
  readonly sizes: readonly number[];
  readonly memory: string;
  readonly remoteMemory: string;
  readonly buffers: boolean;
  readonly window: number;
  readonly pages: number | undefined;
  readonly timeMs: number;
  readonly listen: MeetingPlace | undefined;
  readonly connect: string | undefined;
}

const usageError = (message: string, command = 'perf'): UsageError =>
  new UsageError(`${message}\nSee 'hawser ${command} --help'.`);

function count(flag: string, text: string): number {
  if (/^[1-9]\d{0,5}$/.test(text)) return Number(text);
  throw usageError(`--${flag} takes a whole number from 1 to 999999, not '${text}'.`);
}

function testNamed(name: string): TestName {
  const test = TESTS.find((each) => each === name.trim());
  if (test === undefined) throw usageError(`'${name}' is not a test. Use ${TESTS.join(', ')}.`);
  return test;
}

function sizesIn(range: string): number[] {
  const ends = range.split(':').map((end) => parseSize(end.trim()) ?? 0);
  const [first = 0, last = first] = ends;
  if (ends.length > 2 || first < 1 || last < first || !ends.every(Number.isSafeInteger)) {
    throw usageError(
      `--sizes takes sizes such as 8 or 4k, and ranges such as 1k:1m, not '${range}'.`,
    );
  }
  const sizes = [];
  for (let size = first; size < last; size *= 2) sizes.push(size);
  return [...sizes, last];
}

export function placeAt(text: string, command: string): MeetingPlace {
  if (text.includes('/')) return { path: text };
  // An IPv6 address with no port, such as `::1`, would leave a host that ends in one colon.
  const [, host, port] = /^(?:(.*):)?(\d+)$/.exec(text.trim()) ?? [];
  if (port !== undefined && !/(^|[^:]):$/.test(host ?? ''))
    return { host: host === '' ? undefined : host, port: Number(port) };
  throw usageError(
    `--listen takes host:port, [IPv6]:port, a port, or a path with a slash in it, not '${text}'.`,
    command,
  );
}

export function readPlan(values: Values): Plan {
  const { listen, connect, buffers = false, memory = 'host' } = values;
  const forServer = ['listen', 'transports', 'config', 'json'];
  const stray = Object.keys(values).find((name) => !forServer.includes(name));
  if (listen !== undefined && stray)
    throw usageError(`--${stray} is for the client, not --listen.`);
  if (buffers && memory !== 'host') throw usageError(`--buffers are host memory, not ${memory}.`);
  return {
    open: { transports: values.transports, configFile: values.config },
    tests: [...new Set(values.tests?.split(',').map(testNamed) ?? TESTS)],
    sizes: [...new Set((values.sizes ?? SIZES).split(',').flatMap(sizesIn))].sort((a, b) => a - b),
    memory,
    remoteMemory: values['remote-memory'] ?? memory,
    buffers,
    window: count('window', values.window ?? '32'),
    pages: values.pages === undefined ? undefined : count('pages', values.pages),
    timeMs: count('time', values.time ?? '100'),
    listen: listen === undefined ? undefined : placeAt(listen, 'perf'),
    connect,
  };
}
