import assert from 'node:assert/strict';
import { setImmediate as turn } from 'node:timers/promises';
import { expectBytes } from './pattern.js';

/** One direction of a connection, as the model has it. */
export class Side {
  /** How many fences there have been. */
  epoch = 0;
  /** Sent and not received: `{ tag, bytes, epoch, notice, sent }`. */
  messages = [];
  /** Not known to be over and visible: `{ region, start, end, write, epoch, done }`. */
  transfers = [];
  /** For each stream that the peer has not opened yet, the function that serves it. */
  streams = [];
  /** By tag, the function that unsubscribes the peer's handler. */
  handlers = new Map();
  /** The checks of the messages that handlers were given. */
  handled = [];

  constructor(from, to, peer) {
    Object.assign(this, { from, to, peer });
  }

  /** Waits for its transfers. A flush is owed no failure, since each expected one gets its own. */
  async settle() {
    await this.peer.flush();
    await Promise.all(this.transfers.splice(0).map(({ done }) => done));
  }

  /** The messages that no handler will take. */
  get receivable() {
    return this.messages.filter(({ tag }) => !this.handlers.has(tag));
  }

  /** Removes the oldest message with that tag from the model. */
  take(tag) {
    const index = this.messages.findIndex((each) => each.tag === tag);
    assert.ok(index >= 0, `A message with tag ${tag} came that was not owed.`);
    return this.messages.splice(index, 1)[0];
  }

  /** A handler that is `late` returns a promise, and looks at its data after a turn. */
  subscribe(tag, late) {
    const check = async (data) => {
      assert.equal(this.handlers.get(tag), stop, 'A handler ran after its unsubscribe.');
      const { bytes, sent } = this.take(tag);
      if (late) await turn();
      expectBytes(data, bytes, "a handler's message");
      await sent;
    };
    const stop = this.back.peer.onMessage(tag, ({ data }) => {
      const checked = check(data);
      const settled = checked.catch(() => {});
      this.handled.push(checked);
      return late ? settled : undefined;
    });
    this.handlers.set(tag, stop);
  }

  unsubscribe(tag) {
    this.handlers.get(tag)();
    this.handlers.delete(tag);
  }

  /** Serves every stream, and leaves every message to `receive`. */
  async windDown() {
    for (const serve of this.streams.splice(0)) await serve();
    for (const tag of this.handlers.keys()) this.unsubscribe(tag);
    await Promise.all(this.handled.splice(0));
  }

  /** Takes the oldest message with that tag, or with any. */
  async receive(tag, into) {
    const expected = this.take(tag ?? this.receivable[0].tag);
    const target = into?.(expected.bytes.length);
    const message = await this.back.peer.receive({ tag, into: target?.data });
    assert.equal(message.tag, expected.tag);
    expectBytes(target ? await target.read() : message.data, expected.bytes, 'a message');
    await Promise.all([expected.sent, target?.free()]);
    // What was fenced ahead of it is visible now, with no flush.
    for (const transfer of this.transfers) {
      transfer.visible ||= transfer.write && transfer.epoch < expected.epoch;
    }
  }
}
