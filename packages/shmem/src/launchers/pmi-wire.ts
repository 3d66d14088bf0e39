import type { Readable } from 'node:stream';
import { HawserError } from '@hawser/core';

/** A line of PMI-1, such as `cmd=get kvsname=job key=k`. Launchers differ in the fields' order. */
export type Fields = Readonly<Partial<Record<string, string>>>;

/** Far more than launchers send, which is about 1,024 characters at most. */
const MAX_LINE_LENGTH = 64 << 10;
const MAX_PARTS = 4096;
/** A part must have room for the count of parts, and for some of the value. */
export const MIN_PART_LENGTH = 16;

export function formatLine(fields: Readonly<Record<string, string | number>>): string {
  const words = Object.entries(fields).map(([name, value]) => `${name}=${value}`);
  return `${words.join(' ')}\n`;
}

/** A line that is too long ends the stream. */
export function onLines(stream: Readable, handle: (fields: Fields) => void): void {
  let rest = '';
  stream.setEncoding('latin1').on('data', (text: string) => {
    const lines = (rest + text).split('\n');
    if (lines.some(({ length }) => length > MAX_LINE_LENGTH)) {
      stream.destroy();
      return;
    }
    rest = lines.pop()!;
    for (const line of lines) {
      const pairs = [...line.matchAll(/(?<!\S)([^\s=]+)=(\S*)/g)];
      handle(Object.fromEntries(pairs.map(([, name, value]) => [name!, value])));
    }
  });
}

/**
 * Launchers silently truncate a value at a space or at their length limit, so it is encoded and
 * split. The first part starts with the count of parts.
 */
export function toParts(value: string, partLength: number): string[] {
  const text = Buffer.from(value).toString('base64url');
  const room = partLength - 8;
  const count = Math.max(1, Math.ceil(text.length / room));
  return Array.from(
    { length: count },
    (_, i) => (i === 0 ? `${count}.` : '') + text.slice(i * room, (i + 1) * room),
  );
}

export async function fromParts(part: (index: number) => Promise<string>): Promise<string> {
  const [count, ...texts] = (await part(0)).split('.');
  if (!/^[1-9]\d*$/.test(count!) || Number(count) > MAX_PARTS || texts.length !== 1) {
    throw new HawserError('HAWSER_PROTOCOL', 'The launcher gave a value that no PE published.');
  }
  for (let index = 1; index < Number(count); index++) texts.push(await part(index));
  return Buffer.from(texts.join(''), 'base64url').toString();
}
