// A flow is one direction of one stream. Each side numbers its streams on a tag, and labels what it
// writes, so the nth stream here reads the nth one there, whatever became of earlier ones.
import { HawserError } from '../errors.js';
import type { Arrival } from './arrival.js';
import type { StreamLabel } from './envelope.js';
import { type Courier, Matcher } from './matcher.js';

/** How many flows that hold no bytes, and that may never be heard of again, are remembered. */
const MAX_LEFTOVERS = 4096;

/** What has come, or is awaited, under one label. */
export interface Flow {
  key: string;
  /** The tag that its chunks have in the matcher. */
  readonly id: number;
  hasReader: boolean;
  /** Something of it has been given to the matcher. */
  begun: boolean;
  /** As in its label. */
  follows: boolean;
  end: 'whole' | 'cut' | undefined;
  refused: boolean;
}

/** One side of a stream. */
export interface StreamSide {
  readonly tag: number;
  readonly number: number;
  written: boolean;
  /** It reads the reply to the stream before it. */
  continues: boolean;
  flow: Flow | undefined;
}

interface TagState {
  next: number;
  /** The last stream that wrote to its end without reading. */
  writeOnly: number | undefined;
  /** The last stream that read to its end without writing. */
  readOnly: number | undefined;
  /** The newest stream, while it waits for its first chunk. */
  seeker: StreamSide | undefined;
}

const keyOf = (tag: number, number: number): string => `${tag} ${number >>> 0}`;

/** One peer's incoming flows. */
export class Flows {
  readonly matcher: Matcher;
  private readonly tags = new Map<number, TagState>();
  private readonly flows = new Map<string, Flow>();
  private readonly leftovers = new Set<Flow>();
  private lastId = 0;

  constructor(private readonly courier: Courier) {
    this.matcher = new Matcher(courier);
  }

  open(tag: number): StreamSide {
    const state = this.tags.get(tag) ?? {
      next: 0,
      writeOnly: undefined,
      readOnly: undefined,
      seeker: undefined,
    };
    this.tags.set(tag, state);
    state.seeker = undefined;
    return { tag, number: state.next++, written: false, continues: false, flow: undefined };
  }

  /** Gives the label for what a stream writes. */
  label(side: StreamSide, cut: boolean): StreamLabel {
    const state = this.tags.get(side.tag)!;
    side.written = true;
    state.next = Math.max(state.next, side.number + 1);
    if (state.readOnly === side.number) state.readOnly = undefined;
    return { number: side.number >>> 0, cut, follows: state.readOnly === side.number - 1 };
  }

  /** The stream has written to its end. */
  finish(side: StreamSide): void {
    if (side.flow === undefined) this.tags.get(side.tag)!.writeOnly = side.number;
  }

  /** The flow that a stream reads. */
  flowOf(side: StreamSide): Flow {
    if (side.flow !== undefined) return side.flow;
    const { tag, number } = side;
    const state = this.tags.get(tag)!;
    let flow = this.flows.get(keyOf(tag, number));
    if (flow === undefined && state.next === number + 1) {
      state.seeker = side;
      for (const other of [number - 1, number + 1]) {
        const found = this.flows.get(keyOf(tag, other));
        if (!found || found.hasReader || found.refused) continue;
        const cut = found.end === 'cut' && !found.begun;
        if (this.adopt(state, { number: other >>> 0, cut, follows: found.follows })) flow = found;
      }
    }
    flow ??= this.create(keyOf(tag, number));
    flow.hasReader = true;
    this.leftovers.delete(flow);
    return (side.flow = flow);
  }

  /** The stream reads no more. What is left of its flow is dropped, which fails the writer. */
  close(side: StreamSide, readToEnd: boolean): void {
    const state = this.tags.get(side.tag)!;
    const key = keyOf(side.tag, side.number);
    if (state.seeker === side) state.seeker = undefined;
    if (state.writeOnly === side.number) state.writeOnly = undefined;
    if (readToEnd && !side.written) state.readOnly = side.number;
    const flow = side.flow ?? this.flows.get(key) ?? this.create(key);
    if (side.flow === undefined && flow.hasReader) return;
    flow.refused = true;
    if (!readToEnd) this.matcher.discard(flow.id, stoppedReading());
    if (flow.end !== undefined) this.forget(flow);
    else this.remember(flow);
  }

  arrive(arrival: Arrival, label: StreamLabel): void {
    const { number, cut, follows } = label;
    const key = keyOf(arrival.tag, number);
    const state = this.tags.get(arrival.tag);
    const seeker = state?.seeker;
    let flow = this.flows.get(key);
    if (flow === undefined && seeker?.flow && this.adopt(state!, label)) {
      flow = seeker.flow;
      this.flows.delete(flow.key);
      this.flows.set((flow.key = key), flow);
    }
    flow ??= this.create(key);
    flow.follows ||= follows;
    if (seeker?.flow === flow) state!.seeker = undefined;
    if (arrival.byteLength === 0) flow.end = cut ? 'cut' : 'whole';
    if (flow.refused) {
      if (flow.end !== undefined) this.forget(flow);
      this.courier.drop(arrival, stoppedReading());
    } else if (cut && !flow.begun && !flow.hasReader) {
      // Nobody may ever read it, so it must not hold any of the window.
      this.remember(flow);
      this.courier.drop(arrival, undefined);
    } else {
      flow.begun = true;
      arrival.tag = flow.id;
      this.matcher.arrive(arrival);
    }
  }

  /**
   * One side may write a request with one stream and read the reply with the next, while the other
   * uses one stream for both. So the seeker may take a neighbour's flow, and counts on from that.
   * A `cut` that is all of the earlier flow is no reply: a stream that only read may end that way.
   */
  private adopt(state: TagState, { number, cut, follows }: StreamLabel): boolean {
    const { seeker } = state;
    if (seeker === undefined) return false;
    const earlier = state.writeOnly === seeker.number - 1 && !seeker.written && !cut;
    const step = (number - seeker.number) | 0;
    if (!(step === 1 && follows) && !(step === -1 && earlier)) return false;
    seeker.continues = step < 0;
    state.next = seeker.number + step + 1;
    state.seeker = state.writeOnly = undefined;
    return true;
  }

  private create(key: string): Flow {
    const flow = {
      key,
      id: ++this.lastId,
      hasReader: false,
      begun: false,
      follows: false,
      end: undefined,
      refused: false,
    };
    this.flows.set(key, flow);
    return flow;
  }

  private remember(flow: Flow): void {
    const [oldest] = this.leftovers.add(flow);
    if (this.leftovers.size > MAX_LEFTOVERS) this.forget(oldest!);
  }

  private forget(flow: Flow): void {
    this.leftovers.delete(flow);
    if (this.flows.get(flow.key) === flow) this.flows.delete(flow.key);
  }
}

export function stoppedReading(): HawserError {
  return new HawserError('HAWSER_ABORTED', 'The peer has stopped reading this stream.');
}
