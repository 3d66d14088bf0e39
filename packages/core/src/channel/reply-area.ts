// Shared memory for the replies to a local link-only peer's gets, which spares their bytes the socket.
// The peer names a slot in each request's id, and so knows itself which are free.
import { HawserError, toHawserError } from '../errors.js';
import type { Descriptor } from '../provider/descriptor.js';
import type { Parcel } from '../provider/peer-link.js';
import type { Platform, SharedWords } from '../provider/platform.js';

const SLOTS = 16;
const SLOT_BYTES = 256 << 10;
/** Large buffers start 16 bytes into a page, and Zen 3 copies to those from a page's start slowly. */
const LEAD_BYTES = 2048;
const AREA_WORDS = (LEAD_BYTES + SLOTS * SLOT_BYTES) / 4;
/** Requests with an id from here on want their reply in a slot. */
const FIRST_ID = 2 ** 31;

export class ReplyArea {
  private words: (SharedWords & { readonly descriptor: Descriptor }) | undefined = undefined;
  private bytes: Uint8Array | undefined = undefined;

  /** There is no platform where the link passes no descriptors. */
  constructor(private readonly platform: Platform | undefined) {}

  /** Answers the call `reply-area`. */
  share(): Parcel {
    if (this.platform === undefined)
      throw new HawserError('HAWSER_UNSUPPORTED', 'This link shares no memory.');
    try {
      this.words ??= this.platform.createWords(AREA_WORDS);
    } catch (cause) {
      throw toHawserError(cause, 'HAWSER_NO_RESOURCE', 'make room for replies');
    }
    this.bytes ??= new Uint8Array(this.words.view(AREA_WORDS).buffer);
    return { descriptors: [this.words.descriptor] };
  }

  /** Says whether the request with this id wanted its reply here. */
  take(id: number, reply: Uint8Array): boolean {
    if (this.bytes === undefined || id < FIRST_ID) return false;
    this.bytes.set(reply, LEAD_BYTES + (id % SLOTS) * SLOT_BYTES);
    return true;
  }

  close(): void {
    this.words?.close();
    this.words = this.bytes = undefined;
  }
}
