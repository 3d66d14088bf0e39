// Addresses and keys as text: hawser-<sort>.<version>.<body in base64url>.<checksum>
import { createHash } from 'node:crypto';
import { isAbsolute } from 'node:path';
import { invalid } from '../errors.js';
import { ID_BYTES } from '../services.js';

const VERSION = '1';
const MAX_LENGTH = 16 << 10;

type Sort = 'address' | 'key';

export interface Address {
  readonly secret: Buffer;
  /** Absent from a listener's address, which outlives its context. */
  readonly incarnation?: string;
  readonly path?: string;
  readonly hosts: readonly (readonly [host: string, port: number])[];
}

/** Both in hexadecimal. */
export interface Key {
  readonly incarnation: string;
  readonly secret: string;
}

export function isId(value: unknown): value is string {
  return typeof value === 'string' && /^[\da-f]{32}$/.test(value);
}

function checksum(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 8);
}

function encode(sort: Sort, body: Buffer): string {
  const text = `hawser-${sort}.${VERSION}.${body.toString('base64url')}`;
  return `${text}.${checksum(text)}`;
}

function mangled(sort: Sort): Error {
  return invalid(`This ${sort} has been cut short or changed. Pass it on exactly as it was made.`);
}

// The text holds a secret, so no error repeats it.
function decode(sort: Sort, given: unknown): Buffer {
  const isBytes = given instanceof Uint8Array && given.length <= MAX_LENGTH;
  const input = isBytes ? Buffer.from(given).toString() : given;
  const text = typeof input === 'string' && input.length <= MAX_LENGTH ? input.trim() : '';
  const [prefix, version, body = '', sum, ...rest] = text.split('.');
  if (prefix !== `hawser-${sort}`) {
    const origin = sort === 'key' ? 'region.export()' : 'context.address or listener.address';
    throw invalid(`Expected a Hawser ${sort}: the string from ${origin}.`);
  }
  if (rest.length > 0 || sum !== checksum(text.slice(0, text.lastIndexOf('.'))))
    throw mangled(sort);
  if (version !== VERSION) {
    throw invalid(
      `This ${sort} has format ${version}, and this Hawser reads ${VERSION}. Upgrade it.`,
    );
  }
  return Buffer.from(body, 'base64url');
}

export function encodeKey({ incarnation, secret }: Key): string {
  return encode('key', Buffer.from(incarnation + secret, 'hex'));
}

export function decodeKey(text: unknown): Key {
  const body = decode('key', text);
  if (body.length !== 2 * ID_BYTES) throw mangled('key');
  return { incarnation: body.toString('hex', 0, ID_BYTES), secret: body.toString('hex', ID_BYTES) };
}

export function encodeAddress(address: Address): string {
  const fields = { ...address, secret: address.secret.toString('hex') };
  return encode('address', Buffer.from(JSON.stringify(fields)));
}

function isHost(entry: unknown): entry is [string, number] {
  const [host, port] = Array.isArray(entry) ? (entry as unknown[]) : [];
  if (typeof host !== 'string' || typeof port !== 'number') return false;
  return host !== '' && Number.isInteger(port) && port > 0 && port <= 0xffff;
}

export function decodeAddress(text: unknown): Address {
  const body = decode('address', text).toString();
  let fields: Record<string, unknown>;
  try {
    fields = { ...(JSON.parse(body) as object) };
  } catch {
    throw mangled('address');
  }
  const { secret, incarnation, path, hosts } = fields;
  if (
    typeof secret !== 'string' ||
    !(incarnation === undefined || isId(incarnation)) ||
    !(path === undefined || (typeof path === 'string' && isAbsolute(path))) ||
    !(Array.isArray(hosts) && hosts.every(isHost))
  ) {
    throw mangled('address');
  }
  return { secret: Buffer.from(secret, 'hex'), incarnation, path, hosts };
}

/** Versions of Node differ on whether they pad an abstract name, so this one is of full length. */
export function localPath(incarnation: string): string {
  return `\0hawser-${incarnation}`.padEnd(108, '.');
}
