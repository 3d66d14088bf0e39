import { type HawserError, ignore, type Peer } from '@hawser/core';
import { NOTE } from './tags.js';

interface Slot {
  readonly promise: Promise<string>;
  resolve(text: string): void;
  reject(error: Error): void;
}

/**
 * Short texts between PEs. One call waits for each topic, and the text may arrive before that call
 * or after.
 */
export class Notes {
  private readonly slots = new Map<string, Slot>();
  private readonly handlers = new Map<string, (text: string, rank: number) => void>();
  private error: HawserError | undefined;

  listenTo(peer: Peer, rank: number): void {
    peer.onMessage(NOTE, ({ data }) => {
      const [topic, text] = JSON.parse(data.toString()) as [string, string];
      const handler = this.handlers.get(topic);
      if (handler) handler(text, rank);
      else this.slot(topic).resolve(text);
    });
  }

  /** Handles every note on a topic, in place of `take`. */
  handle(topic: string, handler: (text: string, rank: number) => void): void {
    this.handlers.set(topic, handler);
  }

  post(peer: Peer, topic: string, text = ''): Promise<void> {
    return peer.send(JSON.stringify([topic, text]), { tag: NOTE });
  }

  async take(topic: string): Promise<string> {
    if (this.error !== undefined) throw this.error;
    const text = await this.slot(topic).promise;
    this.slots.delete(topic);
    return text;
  }

  fail(error: HawserError): void {
    this.error ??= error;
    for (const slot of this.slots.values()) slot.reject(error);
  }

  private slot(topic: string): Slot {
    let slot = this.slots.get(topic);
    if (slot === undefined) {
      let settlers!: Omit<Slot, 'promise'>;
      const promise = new Promise<string>((resolve, reject) => (settlers = { resolve, reject }));
      promise.catch(ignore);
      this.slots.set(topic, (slot = { promise, ...settlers }));
    }
    return slot;
  }
}
