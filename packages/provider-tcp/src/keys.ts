import { closeSync, constants, fstatSync, openSync, readFileSync } from 'node:fs';
import { HawserError } from '@hawser/core/provider';

/** Gives the TLS keys as they are now, with the one to try first at the front. */
export type Keys = () => readonly string[];

interface KeySettings {
  readonly tlsKey: string | undefined;
  readonly tlsSecondKey: string | undefined;
  readonly tlsKeyFile: string | undefined;
  readonly requireTls: boolean;
}

const MAX_FILE_BYTES = 4096;
/** `$NAME`, `${NAME}`, `$(NAME)`, `%NAME%`, `{{ name }}`, `<name>`, and a line of an environment file. */
const NOT_A_KEY = /^(\$[a-z_]\w*|%\w+%|<[\w -]+>)$|\$[{(]|\{\{|^(export )?HAWSER_\w+=/i;

const wrong = (message: string, cause?: unknown): HawserError =>
  new HawserError('HAWSER_CONFIG', message, { cause });

function readText(path: string): string {
  // Without this flag, opening a pipe would wait for its writer.
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw new Error('it is not a regular file');
    if (stats.size > MAX_FILE_BYTES) throw new Error(`it has over ${MAX_FILE_BYTES} bytes`);
    const bytes = readFileSync(descriptor);
    // Windows' tools save UTF-16, with a mark that gives the byte order.
    const mark = bytes.toString('hex', 0, 2);
    if (mark === 'feff') bytes.swap16();
    return bytes.toString(mark === 'feff' || mark === 'fffe' ? 'utf16le' : 'utf8');
  } finally {
    closeSync(descriptor);
  }
}

function readKeyFile(path: string): string[] {
  const fault = (what: string, cause?: unknown): HawserError =>
    wrong(
      `tcp.tlsKeyFile names ${path}, which ${what}. It must hold one key or two, a line each, as from 'openssl rand -hex 32'.`,
      cause,
    );
  let text: string;
  try {
    text = readText(path);
  } catch (cause) {
    throw fault(`cannot be read (${(cause as Error).message})`, cause);
  }
  if (/[^\P{Cc}\t\r\n]|\uFFFD/u.test(text)) throw fault('is not text');
  if (text.includes('-----BEGIN')) throw fault('is a PEM file, while Hawser uses no certificates');
  const keys = text
    .split(/[\r\n]/)
    .map((line) => line.trim())
    .filter((line) => !line.startsWith('#'))
    .map((line) => line.replace(/^(["'])(.*)\1$/, '$2'))
    .filter(Boolean);
  if (keys.length === 0) throw fault('is empty, but for any lines that start with #');
  if (keys.length > 2) throw fault(`has ${keys.length} lines`);
  if (keys.some((key) => NOT_A_KEY.test(key))) throw fault('has a variable where a key is due');
  return keys;
}

/** A file that turns bad, as while it is being replaced, leaves the keys as they were. */
function followFile(path: string): Keys {
  let keys = readKeyFile(path);
  let warned = false;
  return () => {
    try {
      keys = readKeyFile(path);
      warned = false;
    } catch (error) {
      const message = `${(error as Error).message} The keys that it last held stay in use.`;
      if (!warned) process.emitWarning(message, { type: 'HawserWarning', code: 'HAWSER_CONFIG' });
      warned = true;
    }
    return keys;
  };
}

/** Gives nothing if TLS is off. */
export function findKeys({
  tlsKey,
  tlsSecondKey,
  tlsKeyFile,
  requireTls,
}: KeySettings): Keys | undefined {
  if (tlsKey === '') throw wrong('tcp.tlsKey is empty. Give a key, or leave it out.');
  const keys = [tlsKey, tlsSecondKey].filter((key) => key !== undefined);
  if (tlsKeyFile !== undefined) {
    if (keys.length === 0) return followFile(tlsKeyFile);
    throw wrong('tcp.tlsKeyFile is set, and so is tcp.tlsKey or tcp.tlsSecondKey. Keep one way.');
  }
  if (keys.length > 0) return () => keys;
  if (!requireTls) return undefined;
  throw wrong('tcp.requireTls is on, and there is no key. Set tcp.tlsKey or tcp.tlsKeyFile.');
}
