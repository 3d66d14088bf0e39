// Peers have rails if both endpoints' addresses have `threads` above 0. The side that has requests numbers
// its rails. The calls on the control link are:
//
//   tcp/rail    { number, path }, and `port` from a listener that has no other. A listener answers with
//               such a `port`, and a dialler with nothing once it serves.
//   tcp/settle  { number }. Once the rail is closed, the answer has how many requests it `finished`, and
//               the `outcomes` of the last 4,096: [index] if declined, or [index, word] for an atomic.
//   tcp/broken  { number }, from the side that serves. The answer is empty.
//
// A rail is proved as a data connection is, with `rail <out|in> <number>` in the place of `data`: `out` if
// the dialler has the requests. Its frames are described in packages/native/cpp/tcp/wire.h.
//
// The answer to `attach` lists in `agents` the transports whose rails serve it. Exposure 1 is then the
// number of packets that the owner has read (f64). On the data connection, packets 15 and 16 are a relayed
// put and get: an extent, and then the odd exposure (u32) that the sender has lent on its rails. Their
// reply is empty.
import type net from 'node:net';
import { HawserError, toCount, toFields, toList, violation } from '@hawser/core/provider';
import { type Handle, type RailRecord, tcpAddon } from '@hawser/native';
import { attempt } from '../attempt.js';
import { acceptData, dialData, type Terms } from '../meeting.js';
import { MAX_PATHS, type Path, type Paths } from '../path.js';
import { ignore } from '../sockets.js';
import type { Driven, Threads } from './threads.js';

/** The most threads that a context has, and so the most rails on one path. */
export const MAX_THREADS = 32;
export const MAX_UNANSWERED = 4096;
const MAX_SERVED = 2 * MAX_PATHS * MAX_THREADS;
/** A listener that has closed takes a rail at another port, which a firewall may hide. */
const REACH_MS = 3000;

interface Served {
  readonly abandon: AbortController;
  driven?: Driven;
}

function toPort(value: unknown): number | undefined {
  return value === undefined ? undefined : toCount(value, 'port', 0, 65535);
}

function toRecord(details: unknown): RailRecord {
  const { finished, outcomes } = toFields(details);
  const toOutcome = (entry: unknown): RailRecord['outcomes'][number] => {
    const [index, word] = toList(entry, 'outcome', 2);
    if (word === undefined) return [toCount(index, 'outcome')];
    if (typeof word === 'string' && /^\d{1,20}$/.test(word))
      return [toCount(index, 'outcome'), word];
    throw violation('a malformed word');
  };
  const list = toList(outcomes, 'list of outcomes', MAX_UNANSWERED).map(toOutcome);
  return { finished: toCount(finished, 'count of requests'), outcomes: list };
}

/**
 * Makes and ends the rails of one peer, by calls on the control link. Whichever side has requests asks for
 * a rail, and the other serves it. Either way, the side that dialled the control link dials.
 */
export class Junction {
  private readonly served = new Map<number, Served>();

  constructor(
    /** Its signal aborts when the endpoint closes. */
    private readonly terms: Terms,
    private readonly paths: Paths,
    private readonly threads: Threads,
    private readonly exposures: Handle<'tcp exposures'>,
    onBroken: (number: number) => void,
  ) {
    const { link, signal } = terms;
    const handle = (name: string, answer: (number: number, rest: object) => unknown): void =>
      link.handle(name, async (details) => {
        signal.throwIfAborted();
        return {
          details: await answer(
            toCount(toFields(details).number, 'rail number'),
            toFields(details),
          ),
        };
      });
    handle('rail', (number, rest) => this.serve(number, rest));
    handle('settle', (number) => this.stop(number));
    handle('broken', onBroken);
    signal.addEventListener('abort', () => {
      for (const { driven } of this.served.values()) driven?.release();
    });
  }

  /** Gives a connection whose other end is being served. */
  connect(number: number, path: Path): Promise<net.Socket> {
    const { link } = this.terms;
    return this.meet(true, number, path, path.signal, async (terms) => {
      if (link.dialled) {
        const { details } = await link.request('rail', { number, path: path.index });
        return dialData(terms).open(toPort(toFields(details).port));
      }
      const meeting = await acceptData(terms);
      const serving = link.request('rail', { number, path: path.index, port: meeting.port });
      return (await Promise.all([meeting.open(undefined), serving]))[0];
    });
  }

  /** Has the peer close its end, after which nothing more lands by the rail. Gives what it had done. */
  async settle(number: number): Promise<RailRecord> {
    return toRecord((await this.terms.link.request('settle', { number })).details);
  }

  private meet<T>(
    ours: boolean,
    number: number,
    path: Path,
    abandoned: AbortSignal,
    step: (terms: Terms) => Promise<T>,
  ): Promise<T> {
    const { terms } = this;
    const name = `rail ${ours === terms.link.dialled ? 'out' : 'in'} ${number}`;
    return attempt([terms.signal, abandoned], terms.settings.handshakeTimeout, (signal) =>
      step({ ...terms, signal, rail: { name, path, limit: REACH_MS } }),
    );
  }

  /** The side that accepts answers with where to dial, and the side that dials once it serves. */
  private serve(number: number, request: { path?: unknown; port?: unknown }): Promise<object> {
    const { link } = this.terms;
    const [path, port] = [this.paths.all[toCount(request.path, 'path')], toPort(request.port)];
    if (path === undefined || this.served.has(number) || this.served.size >= MAX_SERVED) {
      throw violation('a request for a rail that it cannot have');
    }
    const served: Served = { abandon: new AbortController() };
    this.served.set(number, served);
    return new Promise((answer, refuse) => {
      this.meet(false, number, path, served.abandon.signal, async (terms) => {
        const meeting = link.dialled ? dialData(terms) : await acceptData(terms);
        if (!link.dialled) answer({ port: meeting.port });
        const socket = await meeting.open(port);
        terms.signal.throwIfAborted();
        const onNews = (): void => this.onFault(number, served.driven!);
        served.driven = this.threads.drive(socket, this.exposures, { link, onNews });
        answer({});
      }).catch((cause: unknown) => {
        // Any other code would blame the peer for what a stranger at that port has said.
        refuse(new HawserError('HAWSER_UNREACHABLE', (cause as Error).message, { cause }));
      });
    });
  }

  private onFault(number: number, { handle }: Driven): void {
    const { link } = this.terms;
    const fault = tcpAddon().tcpFaultOf(handle);
    if (fault?.malformed === true) link.fail(violation(fault.message));
    // A reset may have reached only this side.
    else link.request('broken', { number }).catch(ignore);
  }

  private stop(number: number): RailRecord {
    const { abandon, driven } = this.served.get(number) ?? {};
    this.served.delete(number);
    abandon?.abort();
    const record = driven && tcpAddon().tcpStopServer(driven.handle);
    driven?.release();
    return record ?? { finished: 0, outcomes: [] };
  }
}
