// A target on another host. One connection carries its orders and reports, and lasts as long as it does.
import { deserialize, serialize } from 'node:v8';
import type { Peer } from '@hawser/core';
import { type Starter, startHere } from './process.js';
import type { Subject } from './subject.js';
import type { Order, Report, Task } from './wire.js';

/** No subject is sent: each host uses its own, which holds that host's paths and environment. */
type Instruction = Extract<Order, { type: 'met' }> | (Task & Pick<Subject, 'memory'>);
type News = { readonly report: Report } | { readonly output: string } | { readonly ended: string };

const ignore = (): void => undefined;
const post = (peer: Peer, value: Instruction | News): void =>
  void peer.send(serialize(value)).catch(ignore);
const next = async <T>(peer: Peer): Promise<T> => deserialize((await peer.receive()).data) as T;
const breakOff = (peer: Peer): Promise<void> =>
  peer.close({ signal: AbortSignal.abort() }).catch(ignore);

/** `connect` gives a new connection to `hostTarget`. */
export function remoteTarget(connect: () => Promise<Peer>): Starter {
  return (observer) => {
    const connected = connect();
    async function follow(peer: Peer): Promise<string> {
      for (;;) {
        const news = await next<News>(peer);
        if ('ended' in news) return news.ended;
        if ('report' in news) observer.onReport(news.report);
        else observer.onOutput(news.output);
      }
    }
    return {
      ended: connected
        .then(follow)
        .catch((error: unknown) => `the loss of its host (${(error as Error).message})`),
      tell(order) {
        const instruction =
          order.type === 'met'
            ? order
            : { type: order.type, rule: order.rule, memory: order.subject.memory };
        connected.then((peer) => post(peer, instruction), ignore);
      },
      stop: () => connected.then(breakOff, ignore),
    };
  };
}

/**
 * Runs a target for the peer, until that has gone. The peer chooses rules and kinds of memory. What is
 * loaded, and with which settings, is this host's `subject`.
 */
export async function hostTarget(peer: Peer, subject: Subject): Promise<void> {
  const target = startHere(subject.target ?? {}, {
    onReport: (report) => post(peer, { report }),
    onOutput: (output) => post(peer, { output }),
  });
  void target.ended.then((ended) => post(peer, { ended }));
  try {
    for (;;) {
      const order = await next<Instruction>(peer);
      if (order.type === 'met') target.tell(order);
      else target.tell({ ...order, role: 'target', subject: { ...subject, memory: order.memory } });
    }
  } catch {
    await Promise.all([target.stop(), breakOff(peer)]);
  }
}
