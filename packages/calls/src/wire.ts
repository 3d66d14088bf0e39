// A message is: version (u8), kind (u8), two zero bytes, the call's id (u32), the length of the JSON
// (u32), the JSON, and from the next multiple of 16 the bytes of small tensors. See docs/protocol.md.
import { byteLengthOf, type Dtype, isDtype } from './dtypes.js';
import { malformed } from './errors.js';
import { MAX_DEPTH, MAX_MESSAGE_BYTES, MAX_TENSORS } from './limits.js';
import { isShape } from './tensor.js';
import { checkDepth, type Path, tooLong } from './values.js';

const VERSION = 1;
const HEAD_BYTES = 12;

export const Kind = { call: 1, result: 2, failure: 3, cancel: 4, release: 5 } as const;

/** Where a tensor's bytes are: at `offset` behind `key`, or with no key in the message itself. */
export interface Entry {
  readonly path: Path;
  readonly dtype: Dtype;
  readonly shape: readonly number[];
  offset: number;
  key?: string;
  /** Where the sender has it, if that is not the host. */
  memory?: string;
  /** The key leads to the caller's own memory, and not to a copy. */
  lent?: boolean;
}

/** A call or a result. */
export interface Contents {
  readonly name?: unknown;
  value: unknown;
  readonly tensors: readonly Entry[];
  /** The bytes behind the JSON. */
  readonly inline: Uint8Array;
}

export function padded(byteLength: number): number {
  return Math.ceil(byteLength / 16) * 16;
}

/** Each of `inline` starts at a multiple of 16. */
export function encode(kind: number, id: number, body?: object, inline: Uint8Array[] = []): Buffer {
  const json = body === undefined ? '' : JSON.stringify(body);
  const jsonBytes = Buffer.byteLength(json);
  const length = inline.reduce((sum, { length }) => padded(sum) + length, HEAD_BYTES + jsonBytes);
  if (length > MAX_MESSAGE_BYTES) throw tooLong();
  const message = Buffer.allocUnsafe(length);
  message.writeUInt32LE(VERSION | (kind << 8), 0);
  message.writeUInt32LE(id, 4);
  message.writeUInt32LE(jsonBytes, 8);
  let end = HEAD_BYTES + message.write(json, HEAD_BYTES);
  for (const bytes of inline) {
    for (; end % 16 !== 0; end++) message[end] = 0;
    message.set(bytes, end);
    end += bytes.length;
  }
  return message;
}

export function decodeHead(message: Buffer): { kind: number; id: number } {
  const kind = message[1] ?? 0;
  if (message.length < HEAD_BYTES || message[0] !== VERSION || kind < 1 || kind > Kind.release) {
    throw malformed('a message that is no call, or is from a later version');
  }
  return { kind, id: message.readUInt32LE(4) };
}

export function decodeBody(message: Buffer): Record<string, unknown> {
  const end = HEAD_BYTES + message.readUInt32LE(8);
  if (message.length > MAX_MESSAGE_BYTES) throw malformed('a message that is too long');
  let body: unknown;
  try {
    if (end <= message.length) body = JSON.parse(message.toString('utf8', HEAD_BYTES, end));
  } catch {
    // It is refused below.
  }
  if (typeof body === 'object' && body !== null) return body as Record<string, unknown>;
  throw malformed('a call whose JSON is malformed');
}

/** What it gives shares no memory with the message. */
export function decodeContents(message: Buffer): Contents {
  const { name, value = null, tensors = [] } = decodeBody(message);
  const inline = new Uint8Array(message.subarray(padded(HEAD_BYTES + message.readUInt32LE(8))));
  checkDepth(value);
  if (!Array.isArray(tensors) || tensors.length > MAX_TENSORS) throw malformed('too many tensors');
  for (const entry of tensors) checkEntry(entry, inline.length);
  return { name, value, tensors: tensors as Entry[], inline };
}

function checkEntry(entry: unknown, inlineBytes: number): void {
  const { path, dtype, shape, offset, key, memory = '' } = Object(entry) as Record<string, unknown>;
  if (
    !isDtype(dtype) ||
    !isShape(shape) ||
    !Array.isArray(path) ||
    path.length > MAX_DEPTH ||
    !path.every((step) => typeof step === 'string' || typeof step === 'number') ||
    !(typeof offset === 'number' && Number.isSafeInteger(offset) && offset >= 0) ||
    (key !== undefined && typeof key !== 'string') ||
    typeof memory !== 'string'
  ) {
    throw malformed('a malformed tensor');
  }
  const end = offset + byteLengthOf(dtype, shape);
  if (key === undefined ? end > inlineBytes || offset % 16 !== 0 : !Number.isSafeInteger(end)) {
    throw malformed('a tensor whose shape does not fit its bytes');
  }
}
