import { inspect } from 'node:util';
import { HawserError, invalid } from './errors.js';
import { checkOptions, type WaitOptions } from './progress/cancellation.js';

/** What a transfer takes in its last argument. */
export interface TransferOptions extends WaitOptions {
  /** A stream of the device whose memory is moved. The transfer waits for the work queued on it. */
  readonly stream?: bigint;
  /** An event of that device, which has been recorded. The transfer waits for it to happen. */
  readonly event?: bigint;
}

/** A caller's work on a device, which a transfer waits for. */
export type PriorWork = Pick<TransferOptions, 'stream' | 'event'>;

export function priorWork(options: TransferOptions | undefined): PriorWork | undefined {
  if (options?.stream === undefined && options?.event === undefined) return undefined;
  return { stream: options.stream, event: options.event };
}

/** A value as an error message quotes it: short, and without the secret of an address or a key. */
export function show(value: unknown): string {
  const text = inspect(value, { depth: 0, maxArrayLength: 4, maxStringLength: 40 });
  // Even the start of an address holds some of its secret.
  return text.replace(/(hawser-(?:address|key))\.[\w.-]*/g, '$1…');
}

/** Makes a HAWSER_OUT_OF_RANGE. */
export function outOfRange(message: string): HawserError {
  return new HawserError('HAWSER_OUT_OF_RANGE', message);
}

export function checkSize(value: unknown, name: string): number {
  if (Number.isSafeInteger(value) && (value as number) >= 0) return value as number;
  throw invalid(`${name} must be a whole number, 0 or more, not ${show(value)}.`);
}

export function checkRange(offset: unknown, byteLength: number, size: number, of: string): number {
  if (typeof offset !== 'number' || !Number.isSafeInteger(offset)) {
    throw invalid(`An offset must be a whole number of bytes, not ${show(offset)}.`);
  }
  if (offset < 0 || offset + byteLength > size) {
    throw outOfRange(`${byteLength} bytes at offset ${offset} do not fit ${of} of ${size} bytes.`);
  }
  return offset;
}

export function checkTag(tag: unknown): number {
  if (typeof tag === 'number' && tag >>> 0 === tag) return tag;
  throw invalid(`A tag must be a whole number from 0 to 4294967295, not ${show(tag)}.`);
}

function checkHandle(handle: unknown, name: string): void {
  if (handle === undefined) return;
  if (typeof handle !== 'bigint' || BigInt.asUintN(64, handle) !== handle) {
    throw invalid(`${name} must be the ${name}'s handle as a bigint, not ${show(handle)}.`);
  }
}

export function checkTransferOptions(options: TransferOptions | undefined): void {
  checkOptions(options);
  checkHandle(options?.stream, 'stream');
  checkHandle(options?.event, 'event');
}

export function bytesOf(view: ArrayBufferView): Uint8Array {
  try {
    return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  } catch {
    throw invalid('This buffer has been transferred, shrunk or freed, so it holds no bytes.');
  }
}
