import { HawserError, invalid } from '@hawser/core';
import { malformed, show } from './errors.js';
import { encodeFailure } from './failures.js';
import { Incoming } from './incoming.js';
import { MAX_IN_FLIGHT, MAX_QUEUED_BYTES } from './limits.js';
import { Outgoing } from './outgoing.js';
import type { Session } from './session.js';
import { type Contents, decodeContents } from './wire.js';

/** What a handler gets beside its arguments. */
export interface Call {
  /** Aborts when the caller gives up, or goes away. */
  readonly signal: AbortSignal;
  /** Disposes of something, such as a result's region, once the caller has its copy. Gives it back. */
  readonly use: <Resource extends AsyncDisposable>(resource: Resource) => Resource;
}

export type Handler = (value: unknown, call: Call) => unknown;

/** A call, from its arrival until its result has been copied. */
class Served implements Call {
  cancelled: HawserError | undefined;
  /** Set while the caller copies the result. */
  onRelease: (() => void) | undefined;
  readonly resources: AsyncDisposable[] = [];
  private controller: AbortController | undefined;

  constructor(
    readonly id: number,
    readonly handler: Handler,
    readonly contents: Contents,
    readonly byteLength: number,
  ) {}

  /** Made on demand, since it costs as much as the rest of a small call. */
  get signal(): AbortSignal {
    this.controller ??= new AbortController();
    if (this.cancelled !== undefined) this.controller.abort(this.cancelled);
    return this.controller.signal;
  }

  readonly use = <Resource extends AsyncDisposable>(resource: Resource): Resource => {
    if (typeof (resource as Partial<Resource> | null)?.[Symbol.asyncDispose] !== 'function') {
      throw invalid(
        `use takes a region, or anything else with asyncDispose, not ${show(resource)}.`,
      );
    }
    this.resources.push(resource);
    return resource;
  };

  checkWanted(): void {
    if (this.cancelled !== undefined) throw this.cancelled;
  }

  cancel(reason: HawserError): void {
    this.cancelled ??= reason;
    this.controller?.abort(reason);
  }
}

/** The serving half. */
export class Server {
  readonly handlers = new Map<string, Handler>();
  concurrency = 64;
  private readonly calls = new Map<number, Served>();
  private readonly queue = new Set<Served>();
  private queuedBytes = 0;
  private running = 0;
  private closed = false;

  constructor(private readonly session: Session) {}

  onCall(id: number, message: Buffer): void {
    if (this.calls.has(id)) throw malformed('a call whose id is in use');
    try {
      if (this.calls.size >= MAX_IN_FLIGHT || this.queuedBytes > MAX_QUEUED_BYTES) {
        throw new HawserError('HAWSER_NO_RESOURCE', 'Too many calls wait. Make fewer at a time.');
      }
      const contents = decodeContents(message);
      const call = new Served(id, this.handlerOf(contents.name), contents, message.length);
      this.calls.set(id, call);
      this.queue.add(call);
      this.queuedBytes += call.byteLength;
    } catch (error) {
      this.session.send(encodeFailure(id, error, false));
    }
    this.advance();
  }

  onCancel(id: number): void {
    const call = this.calls.get(id);
    const reason = new HawserError('HAWSER_ABORTED', 'The caller gave up.');
    call?.cancel(reason);
    if (call === undefined || !this.dequeue(call)) return;
    this.calls.delete(id);
    this.session.send(encodeFailure(id, reason, false));
  }

  onRelease(id: number): void {
    const release = this.calls.get(id)?.onRelease;
    if (release === undefined) return;
    this.calls.delete(id);
    release();
  }

  close(error: HawserError): void {
    this.closed = true;
    this.queue.clear();
    for (const call of this.calls.values()) {
      if (call.onRelease === undefined) call.cancel(error);
      else call.onRelease();
    }
    this.calls.clear();
  }

  private handlerOf(name: unknown): Handler {
    const handler = this.handlers.get(name as string);
    if (handler !== undefined) return handler;
    const known = [...this.handlers.keys()].join(', ') || 'nothing';
    throw new HawserError('HAWSER_UNSUPPORTED', `It has no such handler. It serves ${known}.`);
  }

  private dequeue(call: Served): boolean {
    if (!this.queue.delete(call)) return false;
    this.queuedBytes -= call.byteLength;
    return true;
  }

  private advance(): void {
    for (const call of this.queue) {
      if (this.running >= this.concurrency) return;
      this.dequeue(call);
      this.running++;
      void this.run(call);
    }
  }

  private async run(call: Served): Promise<void> {
    const { session } = this;
    const given = new Incoming(session, call.contents, true);
    let result: Outgoing | undefined;
    let answer: Buffer;
    let inHandler = false;
    try {
      // This also keeps a handler that fails at once from starting the next on its own stack.
      await given.open();
      call.checkWanted();
      inHandler = true;
      const value = await call.handler(given.value, call);
      inHandler = false;
      call.checkWanted();
      result = new Outgoing(session, call.id, undefined, value);
      if (result.ready !== undefined) await result.ready;
      answer = result.message;
    } catch (error) {
      answer = encodeFailure(call.id, error, inHandler);
    }
    const held = answer === result?.message && result.hasKeys;
    // The caller may reuse its memory once it has the answer, so views of that are emptied first.
    const freeing = held ? undefined : given.free();
    if (freeing !== undefined) await freeing;
    if (!this.closed) session.send(answer);
    if (held && !this.closed) await new Promise<void>((resolve) => (call.onRelease = resolve));
    else this.calls.delete(call.id);
    result?.end();
    void given.free();
    given.end();
    for (const resource of call.resources.reverse()) void dispose(resource);
    this.running--;
    this.advance();
  }
}

async function dispose(resource: AsyncDisposable): Promise<void> {
  try {
    await resource[Symbol.asyncDispose]();
  } catch (error) {
    process.emitWarning(
      `Could not dispose of what a handler used: ${String(error)}`,
      'HawserWarning',
    );
  }
}
