import { checkTag, checkTransferOptions, priorWork, type TransferOptions } from '../arguments.js';
import { invalid } from '../errors.js';
import { Receive, type Received } from '../messages/receive.js';
import { ANY_TAG } from '../messages/tag-queue.js';
import { Cancellation } from '../progress/cancellation.js';
import { pacer } from '../progress/pacer.js';
import { type Data, toSpan } from './region.js';

/** What `Peer.send` takes. */
export interface SendOptions extends TransferOptions {
  /** From 0, the default, to 4294967295. */
  readonly tag?: number;
  /** Resolve only once the peer has matched the message. */
  readonly synchronous?: boolean;
}

/** What `receive` takes. */
export interface ReceiveOptions<
  Into extends Data | undefined = Data | undefined,
> extends TransferOptions {
  /** Without one, any tag will do. */
  readonly tag?: number;
  /** Where the bytes go. Without it, they come in a fresh buffer. */
  readonly into?: Into;
}

/** The tag, if it is a valid one and the options have no signal, timeout or prior work. */
function tagAlone(options: TransferOptions, tag: unknown): number | undefined {
  const { signal, timeout, stream, event } = options;
  const alone =
    signal === undefined && timeout === undefined && stream === undefined && event === undefined;
  return alone && typeof tag === 'number' && tag >>> 0 === tag ? tag : undefined;
}

/** The tag, if the options ask for nothing else. @internal */
export function plainSendTag(options: SendOptions | null | undefined): number | undefined {
  if (options === undefined) return 0;
  if (typeof options !== 'object' || options === null || options.synchronous) return undefined;
  const { tag = 0 } = options;
  return tagAlone(options, tag);
}

/** The tag, or ANY_TAG, if the options ask for nothing else. @internal */
export function plainReceiveTag(options: ReceiveOptions | null | undefined): number | undefined {
  if (options === undefined) return ANY_TAG;
  if (typeof options !== 'object' || options === null || options.into !== undefined)
    return undefined;
  return tagAlone(options, options.tag);
}

/** Checks a call of `receive`, and posts it. @internal */
export function postReceive(
  queue: { post(receive: Receive): void },
  options: ReceiveOptions | undefined,
): Promise<Received> {
  const promise = new Promise<Received>((resolve, reject) => {
    if (options === undefined) return queue.post(new Receive(ANY_TAG, resolve, reject));
    checkTransferOptions(options);
    if (ArrayBuffer.isView(options)) throw invalid('Pass the target as receive({ into }).');
    const { tag, into, signal, timeout } = options;
    const receive = new Receive(tag === undefined ? ANY_TAG : checkTag(tag), resolve, reject);
    receive.after = priorWork(options);
    if (into !== undefined) (receive.into = { data: into, span: () => toSpan(into, true) }).span();
    if (signal !== undefined || timeout !== undefined) {
      receive.cancellation = new Cancellation('receive', options);
    }
    if (receive.cancelled) receive.fail(receive.cancellation!.error);
    else queue.post(receive);
  });
  return pacer.pace(promise);
}
