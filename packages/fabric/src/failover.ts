// What happens when the route between two NICs fails:
// - Both sides close it, and avoid its two ends from then on.
// - Its packets go again by another pair. The receiver drops repeats, and says what it lacks.
// - Its transfers start again, but only once no write that failed can land behind later ones. Closing a
//   connection sees to that. Without connections, the owner ends the key at that NIC.
import { HawserError } from '@hawser/core/provider';
import { isIndex } from './address.js';
import { malformed } from './errors.js';
import type { Rail } from './fabric.js';
import { describeDoor } from './keys.js';
import { type Lane, nameOf } from './lanes.js';
import type { ConnectionParts } from './parts.js';
import type { Fields, Requests } from './requests.js';

/** Each may take a whole timeout, so a network that drops everything is not tried on every pair. */
const MAX_MOVES = 3;
/** More than a route ever has unfinished. */
const MAX_MISSING = 256;

export class Failover {
  /** By pair of NICs, and by key: resolved once the peer has closed or ended it. */
  private readonly closings = new Map<string, Promise<unknown>>();
  private moves = 0;
  private exhausted = false;

  constructor(private readonly parts: ConnectionParts) {}

  static serve(requests: Requests, failover: Promise<Failover>): void {
    requests.serve('close-route', failover, (self, request) => self.onCloseRoute(request));
    requests.serve('end-key', failover, (self, { door }) => self.parts.keys.end(door));
    requests.serve('take-packets', failover, (self, request) => self.onTakePackets(request));
  }

  onLoss(rail: Rail, remote: number, error: HawserError): void {
    const { station, peer, requests, lanes, channel, report, fail } = this.parts;
    if (!peer.assists) return fail(error);
    lanes.onFailure(rail, remote);
    const closed = requests.ask('close-route', { yours: remote, mine: rail.index });
    this.closings.set(`route ${rail.index} ${remote}`, closed);
    // Only an answer tells a failed NIC from a peer that has gone.
    const reason = `The route from ${rail.name} to the peer's NIC ${remote} is given up. ${error.message}`;
    closed
      .then(
        () => this.exhausted || report(new HawserError('HAWSER_UNREACHABLE', reason)),
        () => fail(error),
      )
      .catch(fail);
    if (station.dispatcher.routes.isLive(channel.route)) return;
    const next = lanes.forPackets(station.fabric.home, peer.home);
    this.exhausted = next === undefined || this.moves++ >= MAX_MOVES;
    if (this.exhausted) fail(error);
    else this.movePackets(next!.rail, next!.remote).catch(() => fail(error));
  }

  /** Resolves once a transfer that failed on these lanes can start again. Rejects if it never can. */
  async settle(lost: readonly Lane[], wrote: boolean): Promise<void> {
    const { station, peer } = this.parts;
    if (!peer.assists) throw new Error('The peer cannot close a route.');
    const waits = lost.map(({ rail, door }) =>
      this.closings.get(`route ${rail.index} ${door.rail}`),
    );
    if (wrote && !station.fabric.traits.connected)
      waits.push(...lost.map((lane) => this.endKey(lane)));
    await Promise.all(waits.flatMap((wait) => wait ?? []));
  }

  /** Has the peer listen on a rail for the packets from now on, and checks that no earlier one is lost. */
  async announce(remote: number): Promise<void> {
    const { station, requests, channel, fail } = this.parts;
    const { missing } = await requests.ask('take-packets', { yours: remote, next: channel.next });
    station.dispatcher.drain();
    if (!Array.isArray(missing) || !missing.every((number) => channel.resent.has(number as number)))
      fail(new HawserError('HAWSER_PEER_LOST', 'A NIC acknowledged a packet, and then lost it.'));
  }

  private async movePackets(rail: Rail, remote: number): Promise<void> {
    const { channel, destination, onRoom } = this.parts;
    channel.route = destination.route(rail, remote);
    const announced = this.announce(remote);
    onRoom();
    await announced;
  }

  private endKey(lane: Lane): Promise<unknown> {
    const { requests, lanes, destination } = this.parts;
    const { door } = lane;
    const name = `key ${nameOf(door)}`;
    let ended = this.closings.get(name);
    if (ended !== undefined) return ended;
    destination.endKey(door, destination.lossOf(lane)!);
    lanes.close(door);
    this.closings.set(name, (ended = requests.ask('end-key', { door: describeDoor(door) })));
    return ended;
  }

  private onCloseRoute({ yours, mine }: Fields): void {
    const { peer, destination } = this.parts;
    if (!isIndex(mine, peer.rails.length)) throw malformed('request');
    const error = new HawserError('HAWSER_PEER_LOST', 'An operation of the peer has failed on it.');
    destination.sever(this.railAt(yours), mine, error);
  }

  private onTakePackets({ yours, next }: Fields): Fields {
    const { station, sequencer } = this.parts;
    if (!Number.isInteger(next)) throw malformed('request');
    station.fabric.start(this.railAt(yours));
    station.dispatcher.progress.stir();
    station.dispatcher.drain();
    return { missing: sequencer.missingBefore(next as number, MAX_MISSING) };
  }

  private railAt(index: unknown): Rail {
    const { rails } = this.parts.station.fabric;
    if (!isIndex(index, rails.length)) throw malformed('request');
    return rails[index]!;
  }
}
