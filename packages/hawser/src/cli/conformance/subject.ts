import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Subject } from '@hawser/conformance';
import { HawserError } from '@hawser/core';
import { describeProviders, findProvider } from '@hawser/core/reports';
import { builtIns } from '../../built-ins.js';

interface Choices {
  readonly config?: string;
  readonly memory?: string;
  readonly transport?: string;
}

/** The name of the package in a folder, by which it can import itself. */
function packageIn(folder: string): string | undefined {
  const manifest = join(folder, 'package.json');
  if (!existsSync(manifest)) return undefined;
  try {
    return (JSON.parse(readFileSync(manifest, 'utf8')) as { name?: string }).name;
  } catch (cause) {
    const message = `${manifest} cannot be read: ${(cause as Error).message}`;
    throw new HawserError('HAWSER_CONFIG', message, { cause });
  }
}

async function identify(specifier: string): Promise<{ name: string; providers: string[] }> {
  if (builtIns.some(({ name }) => name === specifier)) return { name: specifier, providers: [] };
  const own = /^[./]/.test(specifier) ? packageIn(specifier) : undefined;
  const { definition, path } = await findProvider(own ?? specifier, resolve(own ? specifier : '.'));
  return { name: definition.name, providers: [path] };
}

/** `specifier` is a built-in provider, an installed package, a package's folder or a module. */
export async function subjectFor(specifier: string, choices: Choices): Promise<Subject> {
  const { name, providers } = await identify(specifier);
  const { config: configFile, memory, transport = name } = choices;
  const options = { providers, transports: transport, configFile };

  const report = (await describeProviders(options, builtIns)).find((one) => one.name === transport);
  if (report?.unavailable !== undefined) {
    throw new HawserError('HAWSER_NO_DEVICE', `${transport} is unavailable: ${report.unavailable}`);
  }
  if (report?.capabilities === undefined) {
    const message = `${transport} is not a transport. To test a kind of memory, give --memory and --transport.`;
    throw new HawserError('HAWSER_CONFIG', message);
  }

  // The suite's processes inherit no HAWSER_* variables by default, but the user's should apply
  // here.
  const launch = { env: { ...process.env } as Record<string, string> };
  return {
    module: new URL('../../index.js', import.meta.url).href,
    options,
    transport,
    memory: memory?.split(',').map((kind) => kind.trim()),
    origin: launch,
    target: launch,
  };
}
