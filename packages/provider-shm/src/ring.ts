// A ring of packets in shared memory, with one writer and one reader.
//
// A record is a header (length << 8 | type, never 0), a word, and the bytes, padded to 8. The writer
// zeroes the next header before it publishes this one, so the reader polls the record itself, and a
// small packet costs the transfer of one cache line. The reader tells the writer how far it has got
// only once in each eighth of the ring.
import { HawserError, type PeerLink } from '@hawser/core/provider';
import { LONG_COPY_BYTES, LongCopier } from './long-copy.js';

/** The reader's position comes first, alone on its cache lines. */
const START = 128;
const RECORD_HEAD = 8;
/** A record of this type sends the reader back to the start. */
const WRAP = 0xff;
const RECORDS_PER_POLL = 64;
/**
 * A poll ends after a record this long, so that the application can post its next receive first.
 */
const LONG_BYTES = 4 << 10;
/** Up to this a loop beats `set`, which is a call into the engine. */
const LOOP_BYTES = 8;

// x86 keeps stores in order, and loads too, so it needs no Atomics, which cost 10 ns each.
const ORDERED = process.arch === 'x64';

export const ringBytes = (wanted: number): number => wanted - (wanted % 4096);

/**
 * The largest packet that always fits an empty ring, where an eighth may be unreported and the free
 * space may be in two parts.
 */
export const maxPacketBytes = (size: number): number => size / 4;

function corrupt(): HawserError {
  return new HawserError('HAWSER_PROTOCOL', "The peer's ring is corrupt, so it was disconnected.");
}

export class RingWriter {
  private readonly words: Int32Array;
  private readonly longCopier: LongCopier;
  private tail = START;
  /** How much is known to be free from the tail on. */
  private room = 0;

  constructor(private readonly bytes: Uint8Array) {
    this.words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
    this.longCopier = new LongCopier(bytes);
  }

  hasRoom(length: number): boolean {
    const needed = recordBytes(length) + RECORD_HEAD;
    return needed <= this.room || this.findRoom(needed);
  }

  write(type: number, word: number, payload: Uint8Array, prefix: Uint8Array | undefined): boolean {
    const skip = prefix === undefined ? 0 : prefix.length;
    const length = skip + payload.length;
    if (!this.hasRoom(length)) return false;
    const { words, tail } = this;
    const at = tail + RECORD_HEAD;
    if (length === 8 && skip === 0) {
      // One word is the usual short message, and two stores are quicker than a loop of eight.
      const low = int32At(payload, 0);
      const high = int32At(payload, 4);
      words[at >> 2] = low;
      words[(at >> 2) + 1] = high;
    } else {
      if (prefix !== undefined) this.copy(prefix, at);
      this.copy(payload, at + skip);
    }
    words[(tail >> 2) + 1] = word;
    const size = recordBytes(length);
    this.room -= size;
    this.publish((length << 8) | type, tail + size);
    return true;
  }

  private copy(source: Uint8Array, at: number): void {
    const { bytes } = this;
    if (source.length >= LONG_COPY_BYTES) this.longCopier.copy(source, at);
    else if (source.length > LOOP_BYTES) bytes.set(source, at);
    else for (let i = 0; i < source.length; i++) bytes[at + i] = source[i]!;
  }

  private publish(header: number, next: number): void {
    const { words, tail } = this;
    words[next >> 2] = 0;
    if (ORDERED) words[tail >> 2] = header;
    else Atomics.store(words, tail >> 2, header);
    this.tail = next;
  }

  private findRoom(needed: number): boolean {
    const head = START + Atomics.load(this.words, 0);
    if (head < START || head >= this.bytes.length) throw corrupt();
    this.room = (head > this.tail ? head : this.endFor(needed, head)) - this.tail;
    if (needed > this.room && head <= this.tail && needed <= head - START) {
      this.publish(WRAP, START);
      this.room = head - START;
    }
    return needed <= this.room;
  }

  /**
   * Short packets wrap at the middle while the reader keeps up, so the second half is never made
   * resident.
   */
  private endFor(needed: number, head: number): number {
    const size = this.bytes.length;
    const half = size >> 1;
    const short = needed <= size >> 4;
    return short && (this.tail + needed <= half || head > half >> 1) ? half : size;
  }
}

export class RingReader {
  private readonly words: Int32Array;
  private head = START;
  private unreported = 0;
  private readonly size: number;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly link: Pick<PeerLink, 'deliver' | 'wake'>,
  ) {
    this.size = bytes.length;
    this.words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  }

  /** Delivers some packets, and says whether there were any. */
  read(): boolean {
    for (let count = 0; count < RECORDS_PER_POLL; count++) {
      const header = this.header();
      if (header === 0) return count > 0;
      if (!this.fits(header)) throw corrupt();
      if (this.take(header) || header >>> 8 >= LONG_BYTES) break;
    }
    return true;
  }

  readIf(type: number, word: number | undefined): 'delivered' | 'nothing' | 'other' {
    const header = this.header();
    if (header === 0) return 'nothing';
    if (header === WRAP && this.head !== START) {
      this.take(header);
      return this.readIf(type, word);
    }
    if ((header & 0xff) !== type || !this.fits(header)) return 'other';
    if (word !== undefined && this.words[(this.head >> 2) + 1]! >>> 0 !== word) return 'other';
    this.take(header);
    return 'delivered';
  }

  private header(): number {
    return ORDERED ? this.words[this.head >> 2]! : Atomics.load(this.words, this.head >> 2);
  }

  private fits(header: number): boolean {
    return header === WRAP || this.head + recordBytes(header >>> 8) + RECORD_HEAD <= this.size;
  }

  /** Delivers one record, and says whether it then told the writer of more room. */
  private take(header: number): boolean {
    const { head, words } = this;
    const length = header >>> 8;
    const size = header === WRAP ? this.size - head : recordBytes(length);
    this.head = header === WRAP ? START : head + size;
    if (header !== WRAP) {
      const word = words[(head >> 2) + 1]! >>> 0;
      this.link.deliver(header & 0xff, word, this.bytes, head + RECORD_HEAD, length);
    }
    if ((this.unreported += size) < this.size >> 3) return false;
    this.report();
    return true;
  }

  private report(): void {
    this.unreported = 0;
    Atomics.store(this.words, 0, this.head - START);
    this.link.wake();
  }
}

function recordBytes(length: number): number {
  return (RECORD_HEAD + length + 7) & ~7;
}

function int32At(bytes: Uint8Array, at: number): number {
  return bytes[at]! | (bytes[at + 1]! << 8) | (bytes[at + 2]! << 16) | (bytes[at + 3]! << 24);
}
