import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { HawserError, toHawserError } from '../errors.js';
import type { Given } from './given.js';
import { check, fileShape, FORMAT_VERSION } from './shape.js';
import { parseInteger } from './sizes.js';
import { parseText } from './syntax.js';

const MAX_FILE_BYTES = 64 << 10;

export async function readConfigurationFile(name: string): Promise<Given> {
  const stream = createReadStream(name, { end: MAX_FILE_BYTES });
  const bytes = await buffer(stream).catch((error: unknown) => {
    throw toHawserError(error, 'HAWSER_CONFIG', `read the configuration file ${name}`);
  });
  if (bytes.length > MAX_FILE_BYTES) {
    const message = `${name} is over 64 KiB, the limit for a configuration file. Is it the right one?`;
    throw new HawserError('HAWSER_CONFIG', message);
  }
  const file = parseText(unpaste(decode(bytes)), name);
  if (file.keys().length === 0) return file;
  // Check the version first, since a wrong one would explain every other error.
  checkVersion(file.optional('version'));
  check(fileShape, file);
  return file;
}

/** Windows tools write byte-order marks, and PowerShell's `>` writes UTF-16. */
function decode(bytes: Buffer): string {
  const mark = bytes.toString('hex', 0, 2);
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[mark] ?? 'utf-8';
  return new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, '\n');
}

/** Text from a web page brings a code fence and no-break spaces. Those in values are left alone. */
function unpaste(text: string): string {
  const indentAndKey = /^[ \u00a0-]*(?:"?[\w$-]+"?:[ \u00a0]+)?/gm;
  return text
    .replace(/^```\w* *$/gm, '')
    .replace(indentAndKey, (start) => start.replaceAll('\u00a0', ' '));
}

function checkVersion(version: Given | undefined): void {
  if (version === undefined) return;
  const { value } = version;
  if (typeof value !== 'string') throw version.error(`must be ${FORMAT_VERSION}.`);
  if (parseInteger(value) === FORMAT_VERSION) return;
  throw version.error(
    `is ${value}, and this Hawser reads version ${FORMAT_VERSION}. Upgrade Hawser, or write the file for version ${FORMAT_VERSION}.`,
  );
}
