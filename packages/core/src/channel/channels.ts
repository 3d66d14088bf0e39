import { setTimeout } from 'node:timers';
import { errorFields, Fields } from '../control/fields.js';
import type { ControlLink } from '../control/link.js';
import { HawserError, ignore, toHawserError } from '../errors.js';
import { debug } from '../observe/events.js';
import { DONE } from '../progress/pacer.js';
import { PassingMap } from '../progress/passing-map.js';
import { MessagePlanner } from '../selection/message-plan.js';
import { isWanted } from '../selection/wanted.js';
import { CONTROL } from '../transports.js';
import { Channel, type ChannelOwner, type MessageReader } from './channel.js';
import { controlEndpoint, controlIface } from './control-transport.js';
import type { Exposure } from './exposure.js';
import type { PacketQueue } from './packet-queue.js';
import { ReplyArea } from './reply-area.js';
import { Preferences } from './preferences.js';

/** How long a broken channel waits for a goodbye. An orderly close may end the data sockets first. */
export const VERDICT_MS = 200;

/** One peer's channels. A broken one leaves the set, and ends the connection only if it must. */
export class Channels implements ChannelOwner {
  readonly control: Channel;
  /** The channels that reach the peer, with the control link last. Replaced whenever it changes. */
  all: readonly Channel[];
  /** The channels that have no endpoint, because nothing would choose them. */
  standby: readonly Channel[] = [];
  /** By transport, why it does not reach the peer. */
  readonly unusable = new Map<string, string>();
  readonly exposures = new PassingMap<number, Exposure>();
  readonly preferences = new Preferences(this);
  /** Whether data on the control link is a downgrade that has yet to be reported. */
  reportsControlData = false;
  peerWindow = Infinity;
  /** Set by `open`, before the application sees the peer. */
  planner!: MessagePlanner<Channel>;
  /** The one that messages take, and its queue. */
  main: Channel;
  packets: PacketQueue;
  /** Resolves once the peer has closed each lost channel too, so that nothing more lands by one. */
  lossesSettled = DONE;
  /** Resolves once no request that came by a lost channel is still being served here. */
  private lossesDrained = DONE;

  constructor(
    readonly link: ControlLink,
    readonly messages: MessageReader,
    /** Ends the connection, where the peer's host may be gone. */
    private readonly onStranded: (error: HawserError) => void,
  ) {
    this.main = this.control = new Channel(this, CONTROL, controlIface);
    const area = new ReplyArea(link.locality === 'local' ? link.services.platform : undefined);
    link.calls.handle('reply-area', () => area.share());
    this.control.use(
      controlEndpoint(link.frames, area, () => {
        if (this.reportsControlData) link.services.downgrades.reportControlLink(link.label);
        this.reportsControlData = false;
      }),
    );
    this.packets = this.control.packets!;
    this.all = [this.control];
    link.calls.handle('lost', async (details) => {
      const news = new Fields(details);
      const channel = this.named(news.text('transport'));
      if (channel !== undefined) this.lose(channel, news.error('error'), false);
      await this.lossesDrained;
      return undefined;
    });
  }

  /** Chooses the main channel, once negotiation has fixed the set. */
  open(): void {
    this.plan();
    this.main = this.planner.main;
    this.packets = this.main.packets!;
  }

  named(name: string): Channel | undefined {
    return this.all.find((channel) => channel.name === name);
  }

  /** Whether a finished put may not be visible yet. */
  hasUnflushedPuts(): boolean {
    const { all } = this;
    for (let i = 0; i < all.length; i++) if (all[i]!.direct?.unflushed) return true;
    return false;
  }

  /** A failure closes the peer. */
  async flushPuts(): Promise<void> {
    try {
      for (const { direct } of this.all) await direct?.flush();
    } catch (error) {
      this.link.fail(toHawserError(error, 'HAWSER_PEER_LOST', 'flush'));
      throw this.link.error!;
    }
  }

  /** Takes in what the peer left in its queues. They are bounded, unless it is still writing. */
  readRemainder(): void {
    const received = (): number => this.all.reduce((sum, channel) => sum + channel.received, 0);
    this.link.unpark();
    for (let before = -1, polls = 0; before < received() && polls < 1 << 16; polls++) {
      before = received();
      this.link.services.engine.poll();
    }
  }

  onBroken(channel: Channel, error: HawserError): void {
    if (error.code === 'HAWSER_PROTOCOL') this.link.fail(error);
    else setTimeout(() => channel.open && this.lose(channel, error, true), VERDICT_MS).unref();
  }

  close(error: HawserError): void {
    for (const channel of this.all) channel.close(error);
  }

  private plan(): void {
    const { config, memories } = this.link.services;
    this.planner = new MessagePlanner(this.all, this.link.locality, config.rules, (kind) =>
      memories.hasMet(kind),
    );
  }

  /** Messages and direct puts have no receipts, so the loss of some cannot be made good. */
  private canSpare(channel: Channel): boolean {
    const opened = (this.planner as unknown) !== undefined;
    const needed = channel === this.main || channel.lastResort || channel.direct?.inDoubt === true;
    return opened && !needed && this.link.has('reroute');
  }

  private lose(channel: Channel, cause: HawserError, tell: boolean): void {
    if (!this.canSpare(channel)) return this.onStranded(cause);
    const { name } = channel;
    const { calls, services, locality } = this.link;
    debug('%s was lost with a peer: %s', name, cause.message);
    try {
      if (
        channel.kinds.length > 0 ||
        isWanted(channel, this.all, locality, services.config.rules)
      ) {
        services.downgrades.report(
          'HAWSER_UNREACHABLE',
          name,
          'with a peer',
          cause.message,
          this.link.label,
        );
        this.preferences.reported.add(name);
      }
    } catch {
      // Under `strict`, no slower route will do.
      return this.onStranded(cause);
    }
    this.all = this.all.filter((other) => other !== channel);
    this.unusable.set(name, cause.message);
    this.plan();
    const message = `The connection over ${name} was lost. ${cause.message}`;
    channel.close(new HawserError('HAWSER_UNREACHABLE', message, { cause }));
    // The peer repeats its puts once it hears from us, so none may still be on its way to a device.
    this.lossesDrained = this.lossesDrained.then(() => channel.responder?.unanswered.idle());
    if (!tell) return;
    const news = { transport: name, error: errorFields(cause) };
    const told = this.lossesDrained.then(() => calls.request('lost', news));
    this.lossesSettled = Promise.all([this.lossesSettled, told]).then(ignore, ignore);
  }
}
