import { Duplex } from 'node:stream';
import type { Peer } from '../connection/peer.js';
import { NO_BYTES } from './packets.js';

/** The writer waits for the reader this often, so that a stream leaves room for other tags. */
const SYNCHRONOUS_EVERY_BYTES = 1 << 20;
const CHUNK_OVERHEAD = 256;

/** Each chunk is a message, and an empty message ends that direction. */
export function streamOver(peer: Peer, tag: number): Duplex {
  const destroyed = new AbortController();
  const { signal } = destroyed;
  let unconfirmed = 0;

  const send = (chunks: Buffer[]): Promise<void> => {
    const byteLength = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
    if (byteLength === 0) return Promise.resolve();
    unconfirmed += byteLength + CHUNK_OVERHEAD;
    const synchronous = unconfirmed >= SYNCHRONOUS_EVERY_BYTES;
    if (synchronous) unconfirmed = 0;
    return peer.send(chunks.length === 1 ? chunks[0]! : chunks, { tag, synchronous, signal });
  };

  return new Duplex({
    read() {
      peer.receive({ tag, signal }).then(
        ({ data }) => this.push(data.length > 0 ? data : null),
        (error: unknown) => this.destroy(error as Error),
      );
    },
    writev(writes, done) {
      send(writes.map(({ chunk }) => chunk as Buffer)).then(() => done(), done);
    },
    final(done) {
      Promise.all([peer.send(NO_BYTES, { tag, signal }), peer.flush({ signal })]).then(
        () => done(),
        done,
      );
    },
    destroy(error, done) {
      destroyed.abort();
      done(error);
    },
  });
}
