import type { Data, Message, Peer, TransferOptions } from '@hawser/core';
import { limited } from '../limits.js';
import { USER } from '../links/tags.js';
import { checkOpen, type Parts } from '../parts.js';

/** What `Pe.send` takes. */
export interface PeSendOptions extends TransferOptions {
  /** Resolve only once the other PE has received the message. */
  readonly synchronous?: boolean;
}

/** What `Pe.receive` gives. */
export interface PeMessage {
  /** The sender's rank. */
  readonly rank: number;
  /** The length of `data`. */
  readonly byteLength: number;
  /** The bytes, which the caller may keep. */
  readonly data: Buffer;
}

export function send(
  parts: Parts,
  source: Data,
  rank: number,
  options: PeSendOptions | undefined,
): Promise<void> {
  checkOpen(parts);
  const link = parts.completion.use(parts.links.to(rank));
  if (options === undefined) return link.withPeer((peer) => peer.send(source));
  return limited('send', options, (signal) => {
    const { synchronous, stream, event } = options;
    return link.withPeer(
      (peer) => peer.send(source, { tag: USER, synchronous, stream, event, signal }),
      signal,
    );
  });
}

export async function receive(
  parts: Parts,
  rank: number | undefined,
  options: TransferOptions | undefined,
): Promise<PeMessage> {
  checkOpen(parts);
  const { links } = parts;
  const take = (signal?: AbortSignal): Promise<Message> => {
    const from = (peer: Pick<Peer, 'receive'>): Promise<Message> =>
      peer.receive({ tag: USER, signal });
    return rank === undefined ? from(links.context) : links.to(rank).withReceiver(from, signal);
  };
  const { peer, byteLength, data } = await (options === undefined
    ? take()
    : limited('receive', options, take));
  return { rank: rank ?? links.rankOf(peer), byteLength, data };
}
