// A region's `readFrom` and `writeTo`. A stream never sees a view of the region, so none can touch it
// once the call has settled, and a pool can reuse it at once.
import { finished, Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { bytesOf, show } from '../arguments.js';
import { HawserError, ignore, invalid, toHawserError } from '../errors.js';
import type { LocalRegion } from '../memory/local-region.js';
import { spanOf, ViewPlace } from '../memory/places.js';
import type { Cancellation } from '../progress/cancellation.js';
import { copyLocally } from './local-copy.js';
import { contiguous } from './plans.js';
import { freeChunk, readsAlone } from './request-chunks.js';

type CopyServices = Parameters<typeof copyLocally>[0];
/** Takes one chunk. If it gives a promise, the next must wait for that. */
type Sink = (chunk: unknown) => Promise<void> | undefined;

const READING = 'read the source to its end';
const CHUNK_BYTES = 256 << 10;
/** A longer chunk is copied in slices, so that the event loop can turn. */
const MAX_INLINE_BYTES = 1 << 20;

/** Node's iterator would join chunks, which copies them, and would destroy the stream on an error. */
function drainReadable(source: Readable, sink: Sink, wait: Cancellation): Promise<void> {
  return new Promise((resolve, reject) => {
    // What is there already may have been read and put back.
    let buffered = source.readableLength;
    const fail = (error: unknown): void => {
      source.off('data', onData).pause();
      unwatch();
      reject(toHawserError(error, 'HAWSER_CLOSED', READING));
    };
    const onData = (chunk: unknown): void => {
      try {
        const copying = sink(chunk);
        const fresh = buffered <= 0;
        buffered -= (chunk as Uint8Array).byteLength;
        if (copying === undefined) {
          if (fresh && readsAlone(source, onData)) freeChunk(chunk as Uint8Array);
          return;
        }
        source.pause();
        copying.then(() => wait.error ?? source.resume(), fail);
      } catch (error) {
        fail(error);
      }
    };
    const unwatch = finished(source, { writable: false }, (error) => {
      if (error) return fail(error);
      unwatch();
      resolve();
    });
    wait.onCancel(fail);
    source.on('data', onData).resume();
  });
}

async function drainIterable(
  source: AsyncIterable<unknown>,
  sink: Sink,
  wait: Cancellation,
): Promise<void> {
  const chunks = source[Symbol.asyncIterator]();
  try {
    for (let next; !(next = await wait.race(Promise.resolve(chunks.next()))).done;) {
      await sink(next.value);
    }
  } catch (error) {
    // It may be in the middle of a `next` that never ends.
    Promise.resolve(chunks.return?.()).catch(ignore);
    throw error;
  }
}

/** Gives the number of bytes. */
export async function fill(
  region: LocalRegion,
  source: AsyncIterable<unknown>,
  services: CopyServices,
  wait: Cancellation,
): Promise<number> {
  if (typeof (source as Partial<typeof source> | null)?.[Symbol.asyncIterator] !== 'function') {
    throw invalid(`readFrom takes a stream or an async iterable, not ${show(source)}. Use write.`);
  }
  let count = 0;
  let copying: Promise<void> | undefined;
  const sink: Sink = (chunk) => {
    if (!ArrayBuffer.isView(chunk)) {
      throw invalid(
        'readFrom takes chunks of bytes. Set no encoding or object mode on the stream.',
      );
    }
    const bytes = bytesOf(chunk);
    if (count + bytes.length > region.byteLength) {
      const message = `The source has more than the region's ${region.byteLength} bytes. Use a larger region.`;
      throw new HawserError('HAWSER_TRUNCATED', message);
    }
    const target = region.window(count, bytes.length);
    count += bytes.length;
    if (target.place.sort !== 'host' || bytes.length > MAX_INLINE_BYTES)
      return (copying = copyLocally(services, target, spanOf(bytes), undefined));
    const plan = contiguous(target.offset, 0, bytes.length);
    if (bytes.length > 0) services.mover.copier.copyNow(target.place, new ViewPlace(bytes), plan);
    return undefined;
  };
  try {
    await (source instanceof Readable
      ? drainReadable(source, sink, wait)
      : drainIterable(source, sink, wait));
    await copying;
    return count;
  } catch (error) {
    await copying?.catch(ignore);
    throw toHawserError(error, 'HAWSER_CLOSED', READING);
  }
}

/** Writes copies, since a stream such as `PassThrough` keeps a chunk after it has called back. */
export async function pour(
  region: LocalRegion,
  writable: NodeJS.WritableStream,
  end: boolean,
  services: CopyServices,
  wait: Cancellation,
): Promise<void> {
  const { write, getWriter } = Object(writable) as Record<string, unknown>;
  if (typeof write !== 'function' && typeof getWriter !== 'function') {
    throw invalid(`writeTo takes a writable stream, not ${show(writable)}.`);
  }
  async function* chunks(): AsyncGenerator<Buffer> {
    for (let offset = 0; offset < region.byteLength; offset += CHUNK_BYTES) {
      wait.check();
      const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, region.byteLength - offset));
      await copyLocally(services, spanOf(chunk), region.window(offset, chunk.length), undefined);
      yield chunk;
    }
  }
  const stop = new AbortController();
  wait.onCancel((error) => stop.abort(error));
  try {
    await wait.race(pipeline(chunks(), writable, { end, signal: stop.signal }));
  } catch (error) {
    throw toHawserError(error, 'HAWSER_CLOSED', 'write all of the region to the stream');
  }
}
