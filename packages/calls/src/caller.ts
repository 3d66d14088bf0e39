import { Cancellation, HawserError, invalid, type WaitOptions } from '@hawser/core';
import { malformed, show } from './errors.js';
import { decodeFailure } from './failures.js';
import { Incoming } from './incoming.js';
import { MAX_IN_FLIGHT } from './limits.js';
import { Outgoing } from './outgoing.js';
import type { Session } from './session.js';
import { decodeContents, encode, Kind } from './wire.js';

/** A call, from when it is made until the peer has answered. Its promise may settle sooner. */
interface Pending {
  readonly id: number;
  readonly name: string;
  readonly sent: Outgoing;
  state: 'preparing' | 'sent' | 'answered';
  /** Absent once the caller has its outcome. */
  promise: { resolve(value: unknown): void; reject(error: unknown): void } | undefined;
  readonly cancellation: Cancellation | undefined;
  onArrival?: (() => void) | undefined;
}

/** The calling half. Every call that is sent gets one answer, which says that its handler has let go. */
export class Caller {
  private readonly pending = new Map<number, Pending>();
  private lastId = 0;
  private error: HawserError | undefined;

  constructor(private readonly session: Session) {}

  call(name: unknown, value: unknown, options: WaitOptions | undefined): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (typeof name !== 'string') throw invalid(`call takes a name, not ${show(name)}.`);
      const cancellation = options === undefined ? undefined : new Cancellation('call', options);
      let id: number, sent: Outgoing;
      try {
        cancellation?.check();
        id = this.nextId();
        sent = new Outgoing(this.session, id, name, value);
      } catch (error) {
        cancellation?.dispose();
        throw error;
      }
      const promise = { resolve, reject };
      const call: Pending = { id, name, sent, state: 'preparing', promise, cancellation };
      this.pending.set(id, call);
      cancellation?.onCancel((error) => this.giveUp(call, error));
      if (sent.ready === undefined) return this.send(call);
      void sent.ready
        .catch((error: unknown) => settle(call)?.reject(error))
        .finally(() => this.send(call));
    });
  }

  onAnswer(kind: number, id: number, message: Buffer): void {
    const call = this.pending.get(id);
    if (call?.state !== 'sent') throw malformed('an answer to no call');
    call.state = 'answered';
    call.onArrival?.();
    let result: Incoming | undefined;
    // The peer holds a result that has keys until it is released.
    let held = kind === Kind.result;
    const fail = (error: unknown): void => {
      settle(call)?.reject(error);
      this.finish(call, held, result);
    };
    try {
      if (kind === Kind.failure) throw decodeFailure(call.name, message);
      const contents = decodeContents(message);
      held = contents.tensors.some(({ key }) => key !== undefined);
      if (call.promise !== undefined) result = new Incoming(this.session, contents, false);
      const opening = result?.open();
      if (opening === undefined) this.finish(call, held, result);
      else opening.then(() => this.finish(call, held, result), fail);
    } catch (error) {
      fail(error);
    }
  }

  close(error: HawserError): void {
    this.error ??= error;
    for (const call of this.pending.values()) {
      settle(call)?.reject(error);
      if (call.state === 'sent') this.forget(call);
    }
  }

  /** Throws if no further call can be made. */
  private nextId(): number {
    if (this.error !== undefined) throw this.error;
    if (this.pending.size >= MAX_IN_FLIGHT) {
      const message = `${MAX_IN_FLIGHT} calls to this peer are in flight. Wait for some of them.`;
      throw new HawserError('HAWSER_NO_RESOURCE', message);
    }
    do this.lastId = (this.lastId + 1) >>> 0;
    while (this.pending.has(this.lastId));
    return this.lastId;
  }

  private send(call: Pending): void {
    if (call.promise === undefined) return this.forget(call);
    call.state = 'sent';
    this.session.send(call.sent.message);
    // Behind other calls, the answer is too far off to poll for.
    if (this.pending.size === 1) call.onArrival = this.session.lender.expectMessage();
  }

  private giveUp(call: Pending, error: HawserError): void {
    settle(call)?.reject(error);
    if (call.state === 'sent') this.session.send(encode(Kind.cancel, call.id));
  }

  private finish(call: Pending, held: boolean, result: Incoming | undefined): void {
    const promise = settle(call);
    if (promise === undefined) void result?.free();
    result?.end();
    if (held && this.error === undefined) this.session.send(encode(Kind.release, call.id));
    this.forget(call);
    promise?.resolve(result!.value);
  }

  private forget(call: Pending): void {
    this.pending.delete(call.id);
    call.sent.end();
  }
}

function settle(call: Pending): Pending['promise'] {
  const { promise } = call;
  call.promise = undefined;
  call.cancellation?.dispose();
  return promise;
}
