import { prepareSuiteWith, remoteTarget, type Subject } from '@hawser/conformance';
import { HawserError } from '@hawser/core';
import { defineCommand, UsageError } from '../command.js';
import { serveAsOtherHost, describeHost, type Host, OtherHost } from '../conformance/other-host.js';
import { listFailures, render, type Result, resultOf, tally } from '../conformance/results.js';
import { measureSpeed } from '../conformance/speed.js';
import { subjectFor } from '../conformance/subject.js';
import { placeAt } from '../perf/plan.js';
import { reportOptions } from '../report-options.js';
import { print, printJson } from '../text.js';

const MAX_TIMEOUT = 2 ** 31 - 1;

export default defineCommand({
  summary: 'Test a provider, given by package, path or built-in name, against every rule',
  operand: 'provider',
  options: {
    memory: {
      type: 'string',
      placeholder: 'kinds',
      help: "Use this device memory beside the host's, such as cuda:0",
    },
    transport: {
      type: 'string',
      placeholder: 'name',
      help: 'Go over this transport, for a provider that only adds memory',
    },
    only: { type: 'string', placeholder: 'text', help: 'Run the rules with this in their names' },
    timeout: {
      type: 'string',
      placeholder: 'ms',
      help: 'Fail a rule that takes longer than this (default 60000)',
    },
    listen: {
      type: 'string',
      placeholder: 'place',
      help: 'Be the other host of a run, at host:port, until stopped',
    },
    connect: {
      type: 'string',
      placeholder: 'address',
      help: 'Run against the host that printed this address, and measure the speed too',
    },
    ...reportOptions,
  },
  async run({ listen, connect, json = false, ...choices }, provider) {
    const { only = '', timeout = '60000' } = choices;
    if (!(Number(timeout) > 0 && Number(timeout) <= MAX_TIMEOUT)) {
      throw new UsageError(`--timeout takes milliseconds, up to ${MAX_TIMEOUT}, not '${timeout}'.`);
    }
    if (
      listen !== undefined &&
      (connect ?? choices.only ?? choices.timeout ?? choices.memory) !== undefined
    )
      throw new UsageError(
        '--connect, --memory, --only and --timeout are for the other host, not --listen.',
      );
    const place = listen === undefined ? undefined : placeAt(listen, 'conformance');
    const subject = { ...(await subjectFor(provider, choices)), timeout: Number(timeout) };
    if (place !== undefined) {
      const words = [provider, ...(choices.transport ? ['--transport', choices.transport] : [])];
      return serveAsOtherHost(subject, place, (address) =>
        json
          ? JSON.stringify({ address })
          : `hawser conformance ${words.map(quoted).join(' ')} --connect ${address}`,
      );
    }
    const other = connect === undefined ? undefined : await OtherHost.at(connect, subject);
    try {
      return await report(subject, other, only, json);
    } finally {
      await other?.close();
    }
  },
});

/** So that a shell takes it as one word, and as text. */
const quoted = (word: string): string =>
  /^[\w@./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;

async function describeHosts(subject: Subject, other: OtherHost, json: boolean): Promise<Host[]> {
  const own = await describeHost(subject);
  const hosts = [own, await other.describe(own)];
  if (json) return hosts;
  for (const [index, { hawser, node, kernel, processors, devices }] of hosts.entries()) {
    print(
      `${index === 0 ? 'This host' : 'The other'}: Hawser ${hawser}, Node ${node}, ${kernel}, ${processors}`,
    );
    for (const { name, description } of devices)
      print(`  ${name}${description ? ` (${description})` : ''}`);
  }
  print('');
  return hosts;
}

async function check(
  subject: Subject,
  other: OtherHost | undefined,
  only: string,
  json: boolean,
): Promise<Result[]> {
  const target = other && remoteTarget(() => other.connect('target'));
  const suite = await prepareSuiteWith(subject, target).catch((cause: unknown) => {
    throw new HawserError('HAWSER_UNREACHABLE', (cause as Error).message, { cause });
  });
  try {
    const checks = suite.checks.filter(({ name }) => name.includes(only));
    if (checks.length === 0) throw new UsageError(`No rule has '${only}' in its name.`);
    const results: Result[] = [];
    for (const each of checks) {
      const result = await resultOf(each);
      results.push(result);
      if (!json) print(render(result));
    }
    return results;
  } finally {
    await suite.close();
  }
}

async function report(
  subject: Subject,
  other: OtherHost | undefined,
  only: string,
  json: boolean,
): Promise<number> {
  const { transport } = subject;
  const hosts = other && (await describeHosts(subject, other, json));
  const results = await check(subject, other, only, json);
  const speed = other && (await measureSpeed(other, subject, !json));
  const { passed, failed, skipped } = tally(results);
  if (json) printJson({ transport, passed, failed, skipped, results, hosts, speed });
  else
    print(
      `${listFailures(results)}\n${transport}: ${passed} passed, ${failed} failed, ${skipped} skipped`,
    );
  return failed > 0 || speed?.some(({ failure }) => failure !== undefined) ? 1 : 0;
}
