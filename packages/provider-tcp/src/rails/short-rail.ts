import type net from 'node:net';
import { type Agent, Fifo, type PeerLink, violation } from '@hawser/core/provider';
import type { RailRecord } from '@hawser/native';
import { FrameReader } from '../frame-reader.js';
import { type Shared, writerFor } from '../frame-stream.js';
import type { FrameWriter } from '../frame-writer.js';
import { Inlet } from '../inlet.js';
import type { Rail } from './berth.js';

const Type = { put: 10, atomic: 12, reply: 13, declined: 14 } as const;
/** An atomic's packet has this much, and then two words. */
const ATOMIC_BYTES = 16;
const NO_BYTES = new Uint8Array(0);

export type Answers = Parameters<Agent['open']>[0];

/** Short requests. The event loop drives this end, since a thread between would only add two wakings. */
export class ShortRail implements Rail {
  private readonly socket: net.Socket;
  private readonly reader: FrameReader;
  private readonly writer: FrameWriter;
  private readonly unanswered = new Fifo<{ id: number; type: number; byteLength: number }>();
  private answered = 0;
  stopped = false;

  constructor(
    connection: net.Socket,
    shared: Shared,
    private readonly link: PeerLink,
    private readonly answers: Answers,
    onBreak: (cause: Error) => void,
  ) {
    this.reader = new FrameReader(this, shared.buffers);
    const inlet = new Inlet(this.reader, shared);
    const socket = (this.socket = inlet.adopt(connection));
    this.writer = writerFor(socket, inlet, shared, () => answers.resume());
    const ended = (): void => onBreak(socket.errored ?? new Error('the connection was closed'));
    socket.on('error', onBreak).on('end', ended).on('close', ended).unref();
    if (socket.destroyed || socket.readableEnded) process.nextTick(ended);
    inlet.start(socket);
  }

  send(type: number, id: number, payload: Uint8Array, prefix?: Uint8Array): boolean {
    if (this.stopped || !this.writer.send(type, id, payload, prefix)) return false;
    this.unanswered.push({ id, type, byteLength: payload.length });
    return true;
  }

  deliver(type: number, id: number, bytes: Uint8Array, offset: number, length: number): void {
    if (this.unanswered.peek()?.id !== id || (type !== Type.reply && type !== Type.declined)) {
      return this.fail(violation('an answer to no request'));
    }
    this.unanswered.shift();
    this.answered++;
    this.answers.answer(
      id,
      type === Type.reply ? bytes.subarray(offset, offset + length) : undefined,
    );
  }

  land(): undefined {
    return undefined;
  }

  fail(error: Parameters<PeerLink['fail']>[0]): void {
    this.reader.stop();
    this.link.fail(error);
  }

  stop(): void {
    this.stopped = true;
    this.reader.stop();
    this.socket.destroy();
  }

  /** What the peer has not done is declined, and so is a get, which may as well be done again. */
  settle({ finished, outcomes }: RailRecord): void {
    const noted = new Map(outcomes.map(([index, word]) => [index, word]));
    for (const { id, type, byteLength } of this.unanswered.drain()) {
      const index = this.answered++;
      const word = noted.get(index);
      let reply: Uint8Array | undefined;
      if (type === Type.put && index < finished && !noted.has(index)) reply = NO_BYTES;
      if (type === Type.atomic && word !== undefined) {
        reply = new Uint8Array(
          BigUint64Array.of(BigInt(word)).buffer,
          0,
          (byteLength - ATOMIC_BYTES) / 2,
        );
      }
      this.answers.answer(id, reply);
    }
  }
}
