import { resolve } from 'node:path';
import { invalid } from '../errors.js';
import { bytesOf, show } from '../arguments.js';
import { hostFault, tidyHost } from '../provider/hosts.js';

/** A Unix socket, or a port. */
export type MeetingPlace =
  { readonly path: string } | { readonly host?: string; readonly port: number };

/** What both sides of a meeting place must know. */
export type Secret = string | Uint8Array;

const MAX_PATH_BYTES = 4095;
const MAX_HOST_LENGTH = 255;

function checkHost(given: string): string {
  const host = tidyHost(given);
  const fault =
    host.length > MAX_HOST_LENGTH ? `is over ${MAX_HOST_LENGTH} characters long.` : hostFault(host);
  if (fault === undefined) return host;
  throw invalid(`The host ${show(given)} ${fault}`);
}

/** Gives it with an absolute path, or a tidy host. */
export function checkPlace(place: unknown, lowestPort: number): MeetingPlace {
  const { path, host, port } = { ...(place as object) } as Record<string, unknown>;
  if (
    typeof path === 'string' &&
    path !== '' &&
    !path.includes('\0') &&
    host === undefined &&
    port === undefined
  ) {
    const absolute = resolve(path);
    if (Buffer.byteLength(absolute) <= MAX_PATH_BYTES) return { path: absolute };
    throw invalid(`A socket's path is limited to ${MAX_PATH_BYTES} bytes. Choose a shorter one.`);
  }
  const isPort =
    Number.isInteger(port) && (port as number) >= lowestPort && (port as number) <= 0xffff;
  if (
    path === undefined &&
    isPort &&
    (host === undefined || (typeof host === 'string' && host !== ''))
  ) {
    return { host: host === undefined ? host : checkHost(host), port: port as number };
  }
  throw invalid(`Expected { path }, or { host, port } with a port from ${lowestPort} to 65535.`);
}

export function checkSecret(secret: unknown): Buffer | undefined {
  if (secret === undefined) return undefined;
  const given = ArrayBuffer.isView(secret) ? bytesOf(secret) : secret;
  if (
    (typeof given === 'string' || given instanceof Uint8Array) &&
    given.length > 0 &&
    given.length <= 1024
  ) {
    return Buffer.from(given);
  }
  throw invalid('A secret must be a string or a Uint8Array, of 1 to 1024 characters or bytes.');
}
