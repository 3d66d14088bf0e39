import { type Check, prepareSuite } from '@hawser/conformance';
import { HawserError } from '@hawser/core';
import { defineCommand, UsageError } from '../command.js';
import { listFailures, render, type Result, resultOf, tally } from '../conformance/results.js';
import { subjectFor } from '../conformance/subject.js';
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
    ...reportOptions,
  },
  async run({ only = '', timeout = '60000', json = false, ...wishes }, provider) {
    if (!(Number(timeout) > 0 && Number(timeout) <= MAX_TIMEOUT)) {
      throw new UsageError(`--timeout takes milliseconds, up to ${MAX_TIMEOUT}, not '${timeout}'.`);
    }
    const subject = { ...(await subjectFor(provider, wishes)), timeout: Number(timeout) };
    const suite = await prepareSuite(subject).catch((cause: unknown) => {
      throw new HawserError('HAWSER_UNREACHABLE', (cause as Error).message, { cause });
    });
    try {
      const checks = suite.checks.filter(({ name }) => name.includes(only));
      if (checks.length === 0) throw new UsageError(`No rule has '${only}' in its name.`);
      return await report(checks, subject.transport, json);
    } finally {
      await suite.close();
    }
  },
});

async function report(checks: readonly Check[], transport: string, json: boolean): Promise<number> {
  const results: Result[] = [];
  for (const check of checks) {
    const result = await resultOf(check);
    results.push(result);
    if (!json) print(render(result));
  }
  const { passed, failed, skipped } = tally(results);
  if (json) printJson({ transport, passed, failed, skipped, results });
  else
    print(
      `${listFailures(results)}\n${transport}: ${passed} passed, ${failed} failed, ${skipped} skipped`,
    );
  return failed === 0 ? 0 : 1;
}
