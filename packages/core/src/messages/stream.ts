import { Duplex } from 'node:stream';
import type { Connection } from '../peer/connection.js';
import { HawserError, ignore, rejecting } from '../errors.js';
import { type Data, toSpan } from '../api/region.js';
import { DONE } from '../progress/pacer.js';
import { NO_BYTES } from '../channel/packets.js';

/** The writer waits for the reader this often, so that a stream leaves room for other tags. */
const SYNCHRONOUS_EVERY_BYTES = 1 << 20;
const CHUNK_OVERHEAD = 256;

const WHOLE = 0;
const CUT_SHORT = 1;

/** Each chunk is a message. An empty message ends that direction, and one byte after it says how. */
export function streamOver(connection: Connection, tag: number): Duplex {
  const { peer, scheduler } = connection;
  const destroyed = new AbortController();
  const { signal } = destroyed;
  let unconfirmed = 0;
  let begun = false;
  /** The other side has been told of our end, or no longer listens. */
  let told = false;
  /** How far the other direction has been read. `ending` is between its last two messages. */
  let incoming: 'unread' | 'awaited' | 'flowing' | 'ending' | 'over' = 'unread';
  let reading: Promise<unknown> = DONE;

  // A stream reports its own failures, so it neither adds to those of `flush` nor takes them.
  const send = (data: Data, synchronous: boolean, until?: AbortSignal): Promise<void> =>
    rejecting(() => {
      const message = { source: toSpan(data, false), tag, synchronous, after: undefined };
      const operation = connection.sending(message, { signal: until });
      operation.droppable = false;
      return scheduler.submit(operation);
    });

  const write = async (chunks: Buffer[]): Promise<void> => {
    const byteLength = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
    if (byteLength === 0) return;
    begun = true;
    unconfirmed += byteLength + CHUNK_OVERHEAD;
    const synchronous = unconfirmed >= SYNCHRONOUS_EVERY_BYTES;
    if (synchronous) unconfirmed = 0;
    await send(chunks.length === 1 ? chunks[0]! : chunks, synchronous, signal);
  };

  const end = async (how: number): Promise<void> => {
    told = true;
    await Promise.all([send(NO_BYTES, false), send(Uint8Array.of(how), false)]);
    const sent = connection.outbox.count;
    await connection.lane.flush().catch((error: unknown) => {
      // A reader may well close on our last message, before it has seen the flush.
      if ((connection.peerReceived ?? -1) < sent) throw error;
    });
  };

  const read = async (): Promise<Buffer | null> => {
    if (incoming === 'unread') incoming = 'awaited';
    const { data } = await peer.receive({ tag, signal });
    incoming = data.length > 0 ? 'flowing' : 'ending';
    if (data.length > 0) return data;
    const [how] = (await peer.receive({ tag, signal })).data;
    incoming = 'over';
    if (how === WHOLE) return null;
    told = true;
    throw new HawserError('HAWSER_ABORTED', 'The peer destroyed this stream before its end.');
  };

  /** Fails the writer, and keeps the rest of its bytes from whatever uses the tag next. */
  const refuseRest = (failed: boolean): void => {
    const expected = incoming === 'awaited' && failed && !begun;
    if (!expected && incoming !== 'flowing' && incoming !== 'ending') return;
    const error = new HawserError('HAWSER_ABORTED', 'The peer has stopped reading this stream.');
    connection.inbox.refuse(tag, error, (byteLength) => {
      if (incoming === 'ending') return true;
      if (byteLength === 0) incoming = 'ending';
      return false;
    });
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
      end(WHOLE).then(() => done(), done);
    },
    destroy(error, done) {
      destroyed.abort();
      // A side that only reads is destroyed as a matter of course, and nobody awaits its end.
      const failed = error !== null && error.name !== 'AbortError';
      if (!told && (begun || failed) && connection.usable) end(CUT_SHORT).catch(ignore);
      void reading.then(() => {
        refuseRest(failed);
        done(error);
      });
    },
  });
}
