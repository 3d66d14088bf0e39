// Node's zlib reads one chunk in many rounds, and aborts the process if the chunk's buffer is detached
// between two of them. `free` detaches a region's views, and nothing tells whether zlib has one. So
// zlib's streams are made to copy a chunk that is a region's memory. Other chunks pass untouched.
import { createRequire } from 'node:module';
import { Transform } from 'node:stream';
import type * as zlib from 'node:zlib';
import { bytesOf } from '../arguments.js';
import { ownerOf } from './view-owners.js';

type Method = (this: unknown, chunk?: unknown, ...rest: unknown[]) => unknown;

let guarded = false;

/** Call it before a view that `free` will detach is handed out. */
export function guardZlib(): void {
  if (guarded) return;
  guarded = true;
  // Every codec inherits from one class, which Node does not export.
  let base: object = (createRequire(import.meta.url)('node:zlib') as typeof zlib).Gzip.prototype;
  while (Object.getPrototypeOf(base) instanceof Transform)
    base = Object.getPrototypeOf(base) as object;
  const methods = base as Record<'write' | 'end', Method>;
  for (const name of ['write', 'end'] as const) {
    const original = methods[name];
    methods[name] = function (chunk, ...rest) {
      const ours = ArrayBuffer.isView(chunk) && ownerOf(chunk) !== undefined;
      return original.call(this, ours ? Buffer.from(bytesOf(chunk)) : chunk, ...rest);
    };
  }
}
