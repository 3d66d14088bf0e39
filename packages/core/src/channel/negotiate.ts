// In a round, both sides take the same two steps: each offers its endpoints, then says which ones
// connected. Transports on standby get a second round, if the first leaves a use for them.
import { clearTimeout, setTimeout } from 'node:timers';
import { errorFields, Fields } from '../control/fields.js';
import { closeAll, noRoomForDescriptors } from '../control/frames.js';
import { socketLinkFor } from '../control/socket-link.js';
import { HawserError, ignore, toHawserError } from '../errors.js';
import type { Descriptor } from '../provider/descriptor.js';
import type { Iface } from '../provider/iface.js';
import { isWanted, winsSomeSize } from '../selection/wanted.js';
import { MIN_PACKET_BYTES, type Transport } from '../transports.js';
import { Channel } from './channel.js';
import type { Channels } from './channels.js';
import { MESSAGE_OVERHEAD } from './packets.js';

/** One transport's attempt to reach the peer. */
interface Attempt {
  readonly transport: Transport;
  readonly channel?: Channel;
  /** Either side has put off making its endpoint. */
  standby?: boolean;
  /** HAWSER_UNSUPPORTED where that is only natural. */
  failure?: HawserError;
}

const natural = (message: string): HawserError => new HawserError('HAWSER_UNSUPPORTED', message);

/** A lack of descriptors is temporary, so it should not leave the peer on a slow route for good. */
function checkDescriptors(attempts: readonly Attempt[]): void {
  for (const { failure } of attempts) {
    const { code } = (failure?.cause ?? {}) as NodeJS.ErrnoException;
    if (code === 'EMFILE' || code === 'ENFILE') throw failure!;
  }
}

function failureAtPeer(entries: Fields, name: string): HawserError | undefined {
  if (!entries.has(name)) return natural('The peer does not have it.');
  const entry = entries.fields(name);
  if (!entry.has('failure')) return undefined;
  const { code, message } = entry.error('failure');
  return new HawserError(code, `At the peer: ${message}`);
}

/** Tries the transports with one peer, and keeps those that work on both sides. */
export class Negotiation {
  /** Such a peer keeps packets on the control link, and offers only memory. */
  private linkOnly = false;

  constructor(
    private readonly channels: Channels,
    /** Resolves if the connection ends meanwhile. */
    private readonly ended: Promise<unknown>,
  ) {}

  async run(): Promise<void> {
    const { channels } = this;
    const attempts = await this.round(channels.link.services.transports, true);
    const standby = attempts.filter(({ standby, failure }) => standby && failure === undefined);
    const wanted = standby.length > 0 ? await this.agreeOnWanted(standby) : [];
    channels.standby = standby
      .filter((each) => !wanted.includes(each))
      .map(({ channel }) => channel!);
    if (wanted.length > 0) {
      attempts.push(
        ...(await this.round(
          wanted.map(({ transport }) => transport),
          false,
        )),
      );
    }
    // Selection breaks ties by this order, which must not depend on the round.
    const rank = ({ name }: Channel): number =>
      attempts.findIndex((each) => each.transport.name === name);
    channels.all = channels.all.toSorted((a, b) => rank(b) - rank(a));
    this.reportDowngrades(attempts);
    channels.open();
    const { planner, preferences } = channels;
    preferences.checkUpTo(planner.routes('host', false), planner.query('host'), planner.eagerLimit);
  }

  private async round(transports: readonly Transport[], first: boolean): Promise<Attempt[]> {
    const { channels } = this;
    const { link } = channels;
    const attempts = await Promise.all(transports.map((each) => this.begin(each, first)));
    link.check();
    link.calls.handle('unreachable', (details) => {
      const news = new Fields(details);
      for (const attempt of attempts) {
        const { name } = attempt.transport;
        const failure = news.has(name) ? failureAtPeer(news, name) : undefined;
        if (failure !== undefined) attempt.channel?.close((attempt.failure ??= failure));
      }
      return undefined;
    });
    this.sendOffers(attempts, first);
    await this.takeOffers(attempts, first);
    checkDescriptors(attempts);
    const results = attempts.map(({ transport, failure }) => [
      transport.name,
      { failure: failure && errorFields(failure) },
    ]);
    link.frames.step({ results: Object.fromEntries(results) as unknown });
    const theirs = (await link.frames.next()).fields('results');
    // A later notice would close a channel that is in use.
    link.calls.handle('unreachable', () => undefined);

    for (const attempt of attempts) {
      const { name } = attempt.transport;
      const failure = (attempt.failure ??= failureAtPeer(theirs, name));
      if (failure !== undefined) channels.unusable.set(name, failure.message);
      else if (!attempt.standby) continue;
      attempt.channel?.close(failure ?? natural('It is not needed yet.'));
      channels.all = channels.all.filter((channel) => channel !== attempt.channel);
    }
    return attempts;
  }

  /** On one host, a transport that carries only packets is likely to lose to a faster one. */
  private canWait({ domain, cost }: Iface): boolean {
    const { link } = this.channels;
    const faster = ({ iface }: Transport): boolean =>
      iface?.capabilities.packets !== undefined && iface.cost.latency < cost.latency;
    const likelyUnused = link.locality === 'local' && link.services.transports.some(faster);
    return link.has('standby') && domain === undefined && likelyUnused;
  }

  private async begin(transport: Transport, first: boolean): Promise<Attempt> {
    const { name, iface, reason } = transport;
    if (iface === undefined) return { transport, failure: natural(reason) };
    const channel = new Channel(this.channels, name, iface);
    if (first && this.canWait(iface)) return { transport, channel, standby: true };
    this.channels.all = [channel, ...this.channels.all];
    try {
      const making = iface.createEndpoint(channel.peerLink);
      channel.use(
        await this.inTime(making, name, (late) => late.close(natural('It came too late.'))),
      );
      return { transport, channel };
    } catch (error) {
      const failure = toHawserError(error, 'HAWSER_UNREACHABLE', 'make an endpoint');
      return { transport, channel, failure };
    }
  }

  /** Gives up on a provider's step that gets no answer. `discard` takes a result that comes later. */
  private async inTime<T>(
    step: T | Promise<T>,
    name: string,
    discard?: (late: T) => void,
  ): Promise<T> {
    if (!(step instanceof Promise)) return step;
    const limit = this.channels.link.services.config.core.connectTimeout;
    let timer: NodeJS.Timeout | undefined;
    const expired = new Promise<never>((_, reject) => {
      timer = setTimeout(() => {
        step.then(discard).catch(ignore);
        const message = `${name} got no answer within ${limit} ms. Check its network, or raise core.connectTimeout.`;
        reject(new HawserError('HAWSER_TIMEOUT', message));
      }, limit).unref();
    });
    return Promise.race([step, expired]).finally(() => clearTimeout(timer));
  }

  private sendOffers(attempts: readonly Attempt[], first: boolean): void {
    const { link } = this.channels;
    const { services, frames } = link;
    const board = first && frames.socket.passesDescriptors ? services.board.descriptor : undefined;
    const descriptors: Descriptor[] = board ? [board] : [];
    const entries = attempts.map(({ transport: { name }, channel, standby, failure }) => {
      if (failure !== undefined) return [name, { failure: errorFields(failure) }];
      if (standby) return [name, { standby }];
      const { endpoint, packetBytes } = channel!;
      const { details, descriptors: own = [] } = endpoint!.address ?? {};
      const entry = { details, first: descriptors.length, count: own.length, packetBytes };
      descriptors.push(...own);
      return [name, entry];
    });
    const offers: unknown = Object.fromEntries(entries);
    const window = services.config.core.messageWindow;
    const socket = first ? frames.socket.offer?.(socketLinkFor(link)) : undefined;
    frames.step(
      { window, socket, board: !!board, doorbell: board && link.addDoorbell(), offers },
      descriptors,
    );
  }

  private async takeOffers(attempts: readonly Attempt[], first: boolean): Promise<void> {
    const { link } = this.channels;
    const { fields, descriptors, short } = await link.frames.nextWithDescriptors();
    try {
      if (short) throw noRoomForDescriptors();
      link.checkAlive();
      if (first) this.takeTerms(fields, descriptors[0]);
      const offers = fields.fields('offers');
      const connected = attempts.map((attempt) => this.connect(attempt, offers, descriptors));
      await Promise.race([Promise.all(connected), this.ended]);
    } finally {
      closeAll(descriptors);
    }
  }

  private takeTerms(terms: Fields, board: Descriptor | undefined): void {
    const { link } = this.channels;
    this.channels.peerWindow = terms.size('window', 2 * MESSAGE_OVERHEAD);
    link.frames.socket.agree?.(terms.raw.socket);
    this.linkOnly = terms.raw.linkOnly === true;
    if (terms.raw.board !== true || board === undefined) return;
    link.board.open(board, terms.has('doorbell') ? terms.size('doorbell') : undefined);
    link.services.board.readers++;
    // If we fell asleep with no reader, nobody has been made to see that.
    link.services.board.publish();
  }

  private async connect(
    attempt: Attempt,
    offers: Fields,
    descriptors: readonly Descriptor[],
  ): Promise<void> {
    const { name } = attempt.transport;
    attempt.failure ??= failureAtPeer(offers, name);
    if (attempt.failure !== undefined) return;
    const channel = attempt.channel!;
    const offer = offers.fields(name);
    if (offer.raw.standby === true) attempt.standby = true;
    if (attempt.standby) return;
    const first = offer.size('first');
    const theirs = descriptors.slice(first, first + offer.size('count'));
    if (this.linkOnly) channel.dropPackets();
    if (channel.packets !== undefined) {
      channel.packetBytes = Math.min(
        channel.packetBytes,
        offer.size('packetBytes', MIN_PACKET_BYTES),
      );
    }
    try {
      const remote = { details: offer.raw.details, descriptors: theirs };
      await this.inTime(channel.endpoint!.connect?.(remote), name);
      channel.useAgent();
    } catch (error) {
      attempt.failure ??= toHawserError(error, 'HAWSER_UNREACHABLE', 'connect');
      // The peer's endpoint may be waiting for ours.
      this.channels.link.calls.notify('unreachable', {
        [name]: { failure: errorFields(attempt.failure) },
      });
    }
  }

  /** Gives those that either side has a use for. */
  private async agreeOnWanted(standby: readonly Attempt[]): Promise<Attempt[]> {
    const { link, all } = this.channels;
    const { rules } = link.services.config;
    const ours = standby
      .filter(({ channel }) => isWanted(channel!, [channel!, ...all], link.locality, rules))
      .map(({ transport }) => transport.name);
    link.frames.step({ wanted: ours });
    const { wanted: theirs } = (await link.frames.next()).raw;
    const names: unknown[] = Array.isArray(theirs) ? [...ours, ...(theirs as unknown[])] : ours;
    return standby.filter(({ transport }) => names.includes(transport.name));
  }

  /** A transport that failed is a downgrade if messages would have taken it, or it reaches memory. */
  private reportDowngrades(attempts: readonly Attempt[]): void {
    const { link, all, preferences } = this.channels;
    const { config, downgrades } = link.services;
    const stranded =
      !this.linkOnly && all.every(({ packets, lastResort }) => !packets || lastResort);
    for (const { channel, failure } of attempts) {
      if (channel === undefined || failure === undefined) continue;
      const wanted = winsSomeSize(channel, [...all, channel], 'send', link.locality, config.rules);
      const broken = failure.code !== 'HAWSER_UNSUPPORTED';
      if (broken ? wanted || channel.kinds.length > 0 : wanted && stranded) {
        downgrades.report(
          'HAWSER_UNREACHABLE',
          channel.name,
          'with a peer',
          failure.message,
          link.label,
        );
        preferences.reported.add(channel.name);
      }
    }
    this.channels.reportsControlData = stranded && preferences.reported.size === 0;
  }
}
