import { readdir } from 'node:fs/promises';
import { type Command, UsageError } from './command.js';
import { print, table } from './text.js';
import { version } from './version.js';

const folder = new URL('commands/', import.meta.url);

/** Gives the exit status. */
export async function dispatch([first, ...rest]: readonly string[]): Promise<number> {
  const files = await readdir(folder);
  const names = files.filter((file) => file.endsWith('.js')).map((file) => file.slice(0, -3));
  names.sort();

  if (first === undefined) throw new UsageError(`Name a command.\n\n${await overview(names)}`);
  if (names.includes(first)) return (await load(first)).main(first, rest);
  if (first === 'help' && rest[0] !== undefined) return dispatch([rest[0], '--help']);
  if (['--help', '-h', 'help'].includes(first)) print(await overview(names));
  else if (['--version', '-v'].includes(first)) print(await version());
  else throw new UsageError(`'${first}' is not a command.\n\n${await overview(names)}`);
  return 0;
}

async function load(name: string): Promise<Command> {
  return ((await import(new URL(`${name}.js`, folder).href)) as { default: Command }).default;
}

async function overview(names: readonly string[]): Promise<string> {
  const commands = await Promise.all(names.map(async (name) => [name, (await load(name)).summary]));
  const options = [
    ['-h, --help', "Show this, or after a command, that command's options"],
    ['-v, --version', 'Show the version'],
  ];
  return [
    'Usage: hawser <command> [options]',
    `Commands:\n${table(commands)}`,
    `Options:\n${table(options)}`,
  ].join('\n\n');
}
