import {
  HawserError,
  ignore,
  invalid,
  type Lender,
  lenderFor,
  type Peer,
  type WaitOptions,
} from '@hawser/core';
import { Caller } from './caller.js';
import { show } from './errors.js';
import { type Call, type Handler, Server } from './server.js';
import { Session } from './session.js';
import { decodeHead, Kind } from './wire.js';

/** `CALL` in ASCII. */
const DEFAULT_TAG = 0x43414c4c;

/* eslint-disable @typescript-eslint/no-explicit-any -- Without Methods, calls are as loose as JSON.parse. */
/** The methods of a peer that has no declared ones. */
type AnyMethods = Record<string, (value: any) => any>;
/* eslint-enable @typescript-eslint/no-explicit-any */

/** A method's one parameter. */
type ArgumentOf<Method> = Method extends (value: infer Value, ...rest: never[]) => unknown
  ? Value
  : never;

/** What a method comes to. */
type ResultOf<Method> = Method extends (...all: never[]) => infer Result ? Awaited<Result> : never;

/** A function for each method that this side serves. */
export type Handlers<Methods = AnyMethods> = {
  readonly [Name in keyof Methods]?: (
    value: ArgumentOf<Methods[Name]>,
    call: Call,
  ) => ResultOf<Methods[Name]> | Promise<ResultOf<Methods[Name]>>;
};

/** What `calls` takes. */
export interface CallsOptions {
  /** The one tag that calls use. Both sides must choose the same. */
  readonly tag?: number;
  /** How many handlers run at once, 64 by default. Other calls wait in order. */
  readonly concurrency?: number;
  /** The most that is copied for one call's tensors, or for one result's. 1 GiB by default. */
  readonly maxBytes?: number;
}

/** Calls a peer's handlers. */
export interface Calls<Methods = AnyMethods> {
  /**
   * The value and the result are JSON values with tensors anywhere inside. An abort or a timeout
   * rejects at once, and aborts the handler's signal.
   */
  call<Name extends keyof Methods & string>(
    name: Name,
    value?: ArgumentOf<Methods[Name]>,
    options?: WaitOptions,
  ): Promise<ResultOf<Methods[Name]>>;
}

interface Halves {
  readonly session: Session;
  readonly caller: Caller;
  readonly server: Server;
}

const halvesByPeer = new WeakMap<Peer, Map<number, Halves>>();

function start(peer: Peer, lender: Lender, tag: number): Halves {
  const session = new Session(peer, lender, tag);
  const [caller, server] = [new Caller(session), new Server(session)];
  const close = (error: HawserError): void => {
    caller.close(error);
    server.close(error);
    session.close();
  };
  let breach: HawserError | undefined;
  const unsubscribe = peer.onMessage(tag, ({ data }) => {
    try {
      const { kind, id } = decodeHead(data);
      if (kind === Kind.call) server.onCall(id, data);
      else if (kind === Kind.cancel) server.onCancel(id);
      else if (kind === Kind.release) server.onRelease(id);
      else caller.onAnswer(kind, id, data);
    } catch (error) {
      // No call can be blamed, and any might wait for ever.
      unsubscribe();
      breach = error as HawserError;
      peer.close({ timeout: 0 }).catch(ignore);
    }
  });
  void peer.closed.then((error) =>
    close(breach ?? error ?? new HawserError('HAWSER_CLOSED', 'The peer has been closed.')),
  );
  return { session, caller, server };
}

function checkCount(value: unknown, name: string, least: number): void {
  if (value === undefined || (Number.isSafeInteger(value) && (value as number) >= least)) return;
  throw invalid(`${name} must be a whole number from ${least} up, not ${show(value)}.`);
}

/**
 * Serves these handlers to the peer, and gives the means to call the peer's. It lasts until the peer
 * closes. Calling it again for the same peer and tag adds handlers.
 */
export function calls<Methods = AnyMethods>(
  peer: Peer,
  handlers: NoInfer<Handlers<Methods>> = {},
  options: CallsOptions = {},
): Calls<Methods> {
  const lender = lenderFor(peer);
  if (lender === undefined) throw invalid(`calls takes a Peer, not ${show(peer)}.`);
  const isPlain = [Object.prototype, null].includes(
    Object.getPrototypeOf((handlers as unknown) ?? 0) as null,
  );
  const served = isPlain ? Object.entries<unknown>(handlers) : [];
  if (!isPlain || served.some(([, handler]) => typeof handler !== 'function')) {
    throw invalid(
      'Handlers must be a plain object of functions. Options come third: calls(peer, {}, options).',
    );
  }
  const { tag = DEFAULT_TAG, concurrency, maxBytes } = { ...options };
  checkCount(concurrency, 'concurrency', 1);
  checkCount(maxBytes, 'maxBytes', 0);

  const byTag = halvesByPeer.get(peer) ?? new Map<number, Halves>();
  const halves = byTag.get(tag) ?? start(peer, lender, tag);
  halvesByPeer.set(peer, byTag.set(tag, halves));
  const { session, caller, server } = halves;
  for (const [name, handler] of served)
    server.handlers.set(name, (handler as Handler).bind(handlers));
  server.concurrency = concurrency ?? server.concurrency;
  session.maxBytes = maxBytes ?? session.maxBytes;
  return { call: (name, value, wait) => caller.call(name, value, wait) as Promise<never> };
}
