import { HawserError, invalid, toHawserError } from '../errors.js';
import { type Cancellation, cancellable, type WaitOptions } from '../progress/cancellation.js';
import type { Services } from '../services.js';
import { AcceptQueue } from './accept-queue.js';
import { type Address, decodeAddress } from '../control/credentials.js';
import type { Connection, Host } from './connection.js';
import { ConnectAttempt } from '../control/attempt.js';
import { dial } from '../control/dial.js';
import { Listeners } from '../control/listeners.js';
import { Lobby, MAX_NAME_LENGTH } from '../control/lobby.js';
import { checkPlace, checkSecret, type Secret } from '../control/meeting-place.js';
import { ANY_TAG } from '../messages/tag-queue.js';
import { type Pending, PendingList } from '../observe/pending.js';
import { Meetings } from './meetings.js';
import { Monitor, type Monitored } from './monitor.js';
import { incoming, onRegions, outgoing, progressOf } from './pending.js';

/** What `Context.connect` takes. */
export interface ConnectOptions extends WaitOptions {
  /** The one given to `listen`. An address holds its own. */
  readonly secret?: Secret;
  /** Both sides see it as `peer.name`. */
  readonly name?: string;
  /** Keep trying until somebody listens there, or until the timeout or the signal ends it. */
  readonly wait?: boolean;
}

function toAddress(target: unknown, given: unknown): Address {
  const secret = checkSecret(given);
  if (typeof target !== 'object' || target === null) {
    const address = decodeAddress(target);
    return { ...address, secret: secret ?? address.secret };
  }
  const place = checkPlace(target, 1);
  const where =
    'path' in place
      ? { ...place, hosts: [] }
      : { hosts: [[place.host ?? 'localhost', place.port] as const] };
  return { ...where, secret: secret ?? Buffer.alloc(0) };
}

/** Dials and accepts a context's peers, and decides what keeps its process alive. */
export class Reception {
  readonly meetings: Meetings;
  readonly listeners: Listeners;
  readonly monitor: Monitor;
  readonly accepts = new AcceptQueue((waiting) => this.setWaiting('accept', waiting));
  private readonly services: Services;
  private readonly lobby: Lobby;
  private readonly dialling = new Map<Cancellation, ConnectAttempt>();
  private readonly waiting = { accept: false, receive: false };
  private keepsAlive = true;

  constructor(private readonly host: Host) {
    const services = (this.services = host.services);
    this.meetings = new Meetings(host);
    this.lobby = new Lobby(services.incarnation, services.refusals, async (proven, name) => {
      this.accepts.add(await this.meetings.hold(proven, false, name));
    });
    this.listeners = new Listeners(services, this.lobby);
    this.monitor = new Monitor(this, services.config.core);
    host.anyPeer.onChange = (waiting) => this.setWaiting('receive', waiting);
  }

  connect(target: unknown, options: ConnectOptions | undefined): Promise<Connection> {
    return cancellable('connect', options, async (wait) => {
      const { secret, name, timeout, wait: retries = false } = options ?? {};
      if (name !== undefined && !(typeof name === 'string' && name.length <= MAX_NAME_LENGTH)) {
        throw invalid(`name must be a string of at most ${MAX_NAME_LENGTH} characters.`);
      }
      if (typeof retries !== 'boolean')
        throw invalid('wait must be true or false; timeout limits it.');
      const address = toAddress(target, secret);
      const abandoned = new AbortController();
      const bounded = !retries && timeout === undefined;
      const limit = bounded ? this.services.config.core.connectTimeout : undefined;
      const attempt = new ConnectAttempt(address, wait, limit);
      this.dialling.set(wait, attempt);
      try {
        return await wait.race(this.establish(address, name, retries, attempt, abandoned.signal));
      } catch (cause) {
        abandoned.abort();
        const error = toHawserError(cause, 'HAWSER_UNREACHABLE', 'connect');
        if (error === wait.error && error.code === 'HAWSER_TIMEOUT') throw attempt.explain(error);
        if (error.code !== 'HAWSER_PEER_LOST') throw error;
        throw new HawserError('HAWSER_UNREACHABLE', `Connecting failed. ${error.message}`, {
          cause,
        });
      } finally {
        attempt.dispose();
        this.dialling.delete(wait);
      }
    });
  }

  keepProcessAlive(wanted: boolean): void {
    this.keepsAlive = wanted;
    this.meetings.keepProcessAlive(wanted);
    this.listeners.keepProcessAlive(wanted);
    this.services.watches.keepProcessAlive(wanted);
    this.update();
  }

  pending(): Pending[] {
    const list = new PendingList();
    for (const { waitsFor } of this.dialling.values()) list.add('connect', waitsFor);
    list.add('accept', 'a peer to connect', this.accepts.waiting);
    for (const { tag } of this.host.anyPeer.receives) {
      list.add('receive', 'a message from any peer', 1, 0, tag === ANY_TAG ? undefined : tag);
    }
    list.add('waitUntil', 'a write to memory here', this.services.watches.waiting);
    const ofPeers = this.meetings.connections.flatMap((each) => [
      ...outgoing(each),
      ...incoming(each),
    ]);
    return [...ofPeers, ...list.all, ...onRegions(this.services.regions)];
  }

  *monitored(): Iterable<Monitored> {
    for (const key of this.dialling.values()) {
      const pending = (): Pending[] => [
        { operation: 'connect', count: 1, byteLength: 0, waitsFor: key.waitsFor },
      ];
      yield { key, progress: 0, pending };
    }
    for (const key of this.meetings.connections) {
      yield { key, progress: progressOf(key), pending: () => outgoing(key) };
    }
  }

  /** Stops listening, and cancels the connects in progress. */
  close(error: HawserError): void {
    this.listeners.close();
    this.lobby.close();
    this.accepts.close(error);
    for (const wait of this.dialling.keys()) wait.cancel(error);
  }

  private async establish(
    address: Address,
    name: string | undefined,
    retries: boolean,
    attempt: ConnectAttempt,
    signal: AbortSignal,
  ): Promise<Connection> {
    const proven = await dial(
      this.services,
      address,
      retries ? attempt.onRetry : undefined,
      signal,
    );
    attempt.onAnswer();
    const { frames } = proven;
    const giveUp = (): void => {
      if (frames.reader === undefined) frames.destroy();
      else frames.reader.broken(new HawserError('HAWSER_ABORTED', 'The connect was given up.'));
    };
    if (signal.aborted) giveUp();
    signal.addEventListener('abort', giveUp);
    frames.step({ name });
    return this.meetings.hold(proven, true, name);
  }

  private setWaiting(call: keyof typeof this.waiting, waiting: boolean): void {
    if (this.waiting[call] === waiting) return;
    this.waiting[call] = waiting;
    this.update();
  }

  private update(): void {
    this.listeners.setWaiting(this.keepsAlive && (this.waiting.accept || this.waiting.receive));
  }
}
