import { type HawserError, toHawserError, violation } from '../errors.js';
import { Deferred } from '../progress/waiting.js';
import type { Parcel } from '../provider/peer-link.js';
import { errorFields, Fields } from './fields.js';
import {
  closeAll,
  type Frame,
  type FrameSocket,
  FrameType,
  noRoomForDescriptors,
} from './frames.js';

/**
 * The answer's descriptors are sent as the handler returns, so an async handler cannot give any.
 */
export type Handler = (details: unknown) => Parcel | undefined | Promise<Parcel | undefined>;

/** Requests and notices on the control link. A notice has id 0, and gets no answer. */
export class Calls {
  private readonly handlers = new Map<string, Handler>();
  private readonly pending = new Map<number, Deferred<Required<Parcel>> & { name: string }>();
  private nextId = 1;
  private error: HawserError | undefined = undefined;

  constructor(
    private readonly frames: FrameSocket,
    private readonly onViolation: (error: HawserError) => void,
  ) {}

  /** The names of the requests that have no answer yet. */
  get unanswered(): string[] {
    return [...this.pending.values()].map(({ name }) => name);
  }

  /** How many requests have had their answer. */
  get answered(): number {
    return this.nextId - 1 - this.pending.size;
  }

  handle(name: string, handler: Handler): void {
    this.handlers.set(name, handler);
  }

  /** The caller closes the answer's descriptors. */
  async requestParcel(name: string, details: unknown): Promise<Required<Parcel>> {
    if (this.error !== undefined) throw this.error;
    const id = this.nextId++;
    const answer = new Deferred<Required<Parcel>>();
    this.frames.sendJson(FrameType.call, { id, name, details });
    this.pending.set(id, Object.assign(answer, { name }));
    return answer.promise;
  }

  async request(name: string, details: unknown): Promise<unknown> {
    const answer = await this.requestParcel(name, details);
    closeAll(answer.descriptors);
    return answer.details;
  }

  notify(name: string, details: unknown): void {
    if (this.error === undefined) this.frames.sendJson(FrameType.call, { id: 0, name, details });
  }

  onCall({ payload }: Frame): void {
    const call = Fields.parse(payload);
    const id = call.size('id');
    const handler = this.handlers.get(call.text('name'));
    if (handler === undefined) throw violation('a request that is not known here');
    const answer = (parcel: Parcel | undefined): void =>
      this.answer(id, { details: parcel?.details }, parcel);
    const refuse = (cause: unknown): void => {
      const error = toHawserError(cause, 'HAWSER_UNSUPPORTED', 'answer a request');
      if (error.code === 'HAWSER_PROTOCOL') this.onViolation(error);
      else this.answer(id, { error: errorFields(error) });
    };
    try {
      const result = handler(call.raw.details);
      if (result instanceof Promise) result.then(answer).catch(refuse);
      else answer(result);
    } catch (error) {
      refuse(error);
    }
  }

  onAnswer({ payload, descriptors, short }: Frame): void {
    let failure: HawserError | undefined;
    let handedOver = false;
    try {
      const answer = Fields.parse(payload);
      const id = answer.size('id');
      const request = this.pending.get(id);
      if (request === undefined) throw violation('an answer to no request');
      if (answer.has('error')) failure = answer.error('error');
      else if (short) failure = noRoomForDescriptors();
      this.pending.delete(id);
      handedOver = failure === undefined;
      if (handedOver) request.resolve({ details: answer.raw.details, descriptors });
      else request.reject(failure);
    } finally {
      if (!handedOver) closeAll(descriptors);
    }
  }

  fail(error: HawserError): void {
    this.error ??= error;
    for (const request of this.pending.values()) request.reject(error);
    this.pending.clear();
  }

  private answer(id: number, body: object, parcel?: Parcel): void {
    if (id === 0 || this.error !== undefined) return;
    this.frames.sendJson(FrameType.answer, { id, ...body }, parcel?.descriptors);
  }
}
