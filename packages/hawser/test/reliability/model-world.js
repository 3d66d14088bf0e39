// Three contexts, and beside each thing of theirs what a plain model says of it.
import assert from 'node:assert/strict';
import { Side } from './model-side.js';
import { openSubject } from './open-subject.js';
import { expectBytes } from './pattern.js';

export const CONTEXTS = 3;

export class World {
  contexts = [];
  sides = [];
  /** `{ owner, store, region, bytes, parent, keys }`, where `bytes` is the model. */
  regions = [];
  /** `{ region, text, access, stale }` */
  keys = [];
  /** `{ side, key, remote, detached }` */
  remotes = [];

  constructor(subject, core) {
    Object.assign(this, { subject, core });
  }

  async open(index) {
    this.contexts[index] = await openSubject(this.subject, this.core);
  }

  /** The side from one context to another, which are connected if need be. */
  async side(from, to) {
    const known = this.sides.find((side) => side.from === from && side.to === to);
    if (known) return known;
    const [caller, callee] = [this.contexts[from], this.contexts[to]];
    const [near, far] = await Promise.all([caller.connect(callee.address), callee.accept()]);
    const [out, back] = [new Side(from, to, near), new Side(to, from, far)];
    [out.back, back.back] = [back, out];
    this.sides.push(out, back);
    return out;
  }

  /** Settles whatever an access to this range would race with. A fence on `via` is order enough. */
  async makeWayFor({ root, start, end, write }, via) {
    for (const side of this.sides) {
      const races = (other) =>
        other.root === root &&
        other.start < end &&
        start < other.end &&
        (write || other.write) &&
        !other.visible &&
        !(side === via && other.write && other.epoch < side.epoch);
      if (side.transfers.some(races)) await side.settle();
    }
  }

  async verify(entry) {
    await this.makeWayFor(rangeOf(entry, 0, entry.bytes.length, false));
    const actual = new Uint8Array(entry.bytes.length);
    await entry.region.read(actual);
    expectBytes(actual, entry.bytes, `a region (${entry.store.form})`);
  }

  /** What was sent or put before the close must arrive. */
  async disconnect(side) {
    const { back } = side;
    await side.windDown();
    await back.windDown();
    await back.settle();
    while (back.messages.length > 0) await back.receive();
    const closing = side.peer.close();
    while (side.messages.length > 0) await side.receive();
    await Promise.all([closing, ...side.transfers.map(({ done }) => done)]);
    assert.deepEqual(await Promise.all([side.peer.closed, back.peer.closed]), [
      undefined,
      undefined,
    ]);
    await back.peer.close();
    this.sides = this.sides.filter((each) => each !== side && each !== back);
    for (const each of this.remotes) each.detached ||= each.side === side || each.side === back;
  }

  async end() {
    while (this.sides.length > 0) await this.disconnect(this.sides[0]);
    for (const entry of this.regions) await this.verify(entry);
  }
}

/** Subregions share their root's bytes, so ranges are compared there. */
export function rangeOf({ bytes }, offset, length, write) {
  const start = bytes.byteOffset + offset;
  return { root: bytes.buffer, start, end: start + length, write };
}
