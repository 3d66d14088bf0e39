// How a stream's chunks and its end travel as messages.
import { NO_BYTES } from '../channel/packets.js';
import { type Span, spanOf } from '../memory/places.js';
import { Cancellation } from '../progress/cancellation.js';
import { pacer } from '../progress/pacer.js';
import type { StreamLabel } from './envelope.js';
import { stoppedReading, type StreamSide } from './flows.js';
import type { Inbox } from './inbox.js';
import type { Matcher } from './matcher.js';
import { Receive } from './receive.js';
import type { Sender } from './sender.js';

export type Ending = 'whole' | 'cut';

/** Why a stream was destroyed. `cleanUp` is what an async iterator does to a stream that it has read. */
export type Cause = 'failure' | 'abort' | 'cleanUp';

export abstract class StreamWire {
  /** Aborted when the stream is destroyed. */
  readonly destroyed = new AbortController();

  constructor(
    protected readonly sender: Sender,
    protected readonly inbox: Inbox,
    protected readonly tag: number,
  ) {}

  abstract write(chunk: Span, synchronous: boolean): Promise<void>;
  abstract end(how: Ending): Promise<void>;
  abstract read(): Promise<Buffer | Ending>;
  /** Whether the other side must be told that a destroyed stream will write no end. */
  abstract owesCut(cause: Cause): boolean;
  /** Keeps the rest of the incoming bytes from whatever uses the tag next, and fails their writer. */
  abstract stopReading(cause: Cause): void;

  protected send(
    source: Span,
    synchronous: boolean,
    stream: StreamLabel | undefined,
    stoppable: boolean,
  ): Promise<void> {
    const options = stoppable ? { signal: this.destroyed.signal } : undefined;
    const operation = this.sender.sending({ source, tag: this.tag, synchronous, stream }, options);
    // A stream reports its own failures, so it neither adds to those of `flush` nor takes them.
    operation.droppable = false;
    return this.sender.scheduler.submit(operation);
  }

  protected receive(matcher: Matcher, tag: number): Promise<Buffer> {
    const received = new Promise<Buffer>((resolve, reject) => {
      const receive = new Receive(tag, ({ data }) => resolve(data as Buffer), reject);
      receive.cancellation = new Cancellation('receive', { signal: this.destroyed.signal });
      receive.cancellation.check();
      this.inbox.post(receive, matcher);
    });
    return pacer.pace(received);
  }
}

/** Each message carries the stream's number. */
export class LabelledWire extends StreamWire {
  private readonly side: StreamSide = this.inbox.flows.open(this.tag);
  private readToEnd = false;

  write(chunk: Span, synchronous: boolean): Promise<void> {
    return this.send(chunk, synchronous, this.inbox.flows.label(this.side, false), true);
  }

  end(how: Ending): Promise<void> {
    const { flows } = this.inbox;
    if (how === 'whole') flows.finish(this.side);
    return this.send(spanOf(NO_BYTES), false, flows.label(this.side, how === 'cut'), false);
  }

  async read(): Promise<Buffer | Ending> {
    const { flows } = this.inbox;
    const flow = flows.flowOf(this.side);
    const data = flow.end && !flow.begun ? undefined : await this.receive(flows.matcher, flow.id);
    if (data?.length) return data;
    this.readToEnd = true;
    flows.close(this.side, true);
    return flow.end!;
  }

  owesCut(cause: Cause): boolean {
    const { written, continues } = this.side;
    return written || !(continues || (cause === 'cleanUp' && this.readToEnd));
  }

  stopReading(): void {
    if (!this.readToEnd) this.inbox.flows.close(this.side, false);
  }
}

/**
 * For a peer without the feature `streams`. Chunks are plain messages. An empty one ends a direction,
 * and one byte after it says how.
 */
export class PlainWire extends StreamWire {
  private written = false;
  /** `ending` is between the last two messages. */
  private incoming: 'unread' | 'awaited' | 'flowing' | 'ending' | 'whole' | 'cut' = 'unread';

  write(chunk: Span, synchronous: boolean): Promise<void> {
    this.written = true;
    return this.send(chunk, synchronous, undefined, true);
  }

  async end(how: Ending): Promise<void> {
    const messages = [NO_BYTES, Uint8Array.of(how === 'whole' ? 0 : 1)];
    await Promise.all(messages.map((bytes) => this.send(spanOf(bytes), false, undefined, false)));
  }

  async read(): Promise<Buffer | Ending> {
    if (this.incoming === 'unread') this.incoming = 'awaited';
    const data = await this.receive(this.inbox.matcher, this.tag);
    this.incoming = data.length > 0 ? 'flowing' : 'ending';
    if (data.length > 0) return data;
    const [how] = await this.receive(this.inbox.matcher, this.tag);
    return (this.incoming = how === 0 ? 'whole' : 'cut');
  }

  owesCut(cause: Cause): boolean {
    return this.incoming !== 'cut' && (this.written || cause === 'failure');
  }

  stopReading(cause: Cause): void {
    const { matcher } = this.inbox;
    const expected = this.incoming === 'awaited' && cause === 'failure' && !this.written;
    if (!expected && this.incoming !== 'flowing' && this.incoming !== 'ending') return;
    if (matcher.error !== undefined || matcher.hasHandler(this.tag)) return;
    const count = ({ byteLength }: { byteLength: number }): void => {
      if (this.incoming === 'ending') unsubscribe();
      else if (byteLength === 0) this.incoming = 'ending';
    };
    const unsubscribe = matcher.subscribe(this.tag, count, stoppedReading());
  }
}
