import { Duplex } from 'node:stream';
import { bytesOf } from '../arguments.js';
import { HawserError, ignore } from '../errors.js';
import { ListPlace, spanOf } from '../memory/places.js';
import { DONE } from '../progress/pacer.js';
import type { Inbox } from './inbox.js';
import type { Sender } from './sender.js';
import { type Cause, LabelledWire, PlainWire } from './stream-wire.js';

/** The writer waits for the reader this often, so that a stream leaves room for other tags. */
const SYNCHRONOUS_EVERY_BYTES = 1 << 20;
const CHUNK_OVERHEAD = 256;

function causeOf(error: Error | null): Cause {
  if (error !== null && error.name !== 'AbortError') return 'failure';
  // A signal's AbortError has the signal's reason as its cause.
  return error === null || error.cause !== undefined ? 'abort' : 'cleanUp';
}

export function streamOver(sender: Sender, inbox: Inbox, tag: number): Duplex {
  const Wire = sender.channels.link.has('streams') ? LabelledWire : PlainWire;
  const wire = new Wire(sender, inbox, tag);
  let unconfirmed = 0;
  let ended = false;
  let reading: Promise<unknown> = DONE;

  const write = async (chunks: Buffer[]): Promise<void> => {
    const list = new ListPlace(chunks.map((chunk) => spanOf(bytesOf(chunk))));
    const { byteLength, spans } = list;
    if (byteLength === 0) return;
    unconfirmed += byteLength + CHUNK_OVERHEAD;
    const synchronous = unconfirmed >= SYNCHRONOUS_EVERY_BYTES;
    if (synchronous) unconfirmed = 0;
    await wire.write(
      spans.length > 1 ? { place: list, offset: 0, byteLength } : spans[0]!,
      synchronous,
    );
  };

  const read = async (): Promise<Buffer | null> => {
    const next = await wire.read();
    if (next !== 'cut') return next === 'whole' ? null : next;
    throw new HawserError('HAWSER_ABORTED', 'The peer destroyed this stream before its end.');
  };

  return new Duplex({
    read() {
      reading = read().then(
        (data) => this.push(data),
        (error: unknown) => this.destroy(error as Error),
      );
    },
    writev(writes, done) {
      write(writes.map(({ chunk }) => chunk as Buffer)).then(() => done(), done);
    },
    final(done) {
      ended = true;
      wire
        .end('whole')
        .then(() => sender.confirm())
        .then(() => done(), done);
    },
    destroy(error, done) {
      const cause = causeOf(error);
      wire.destroyed.abort();
      if (!ended && wire.owesCut(cause) && inbox.matcher.error === undefined)
        wire.end('cut').catch(ignore);
      void reading.then(() => {
        wire.stopReading(cause);
        done(error);
      });
    },
  });
}
