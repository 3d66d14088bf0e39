import { randomUUID } from 'node:crypto';
import { ignore, toHawserError } from '../errors.js';
import { Connection, type Host } from './connection.js';
import type { Proven } from '../control/handshake.js';

interface Meeting {
  readonly connection: Connection;
  readonly id: string;
  readonly ready: Promise<void>;
}

const sideOf = (incarnation: string, dialled: boolean): string =>
  `${incarnation} ${String(dialled)}`;

/**
 * A context's connections. When two contexts each connect to the other, at the same time or not,
 * the second call joins the first one's connection. The side with the lower incarnation decides.
 */
export class Meetings {
  private readonly byId = new Map<string, Meeting>();
  /** By peer and direction, those that no connect in the other direction has joined. */
  private readonly unjoined = new Map<string, Set<Meeting>>();
  private keepsAlive = true;

  constructor(private readonly host: Host) {}

  get connections(): Connection[] {
    return [...this.byId.values()].map(({ connection }) => connection);
  }

  keepProcessAlive(wanted: boolean): void {
    this.keepsAlive = wanted;
    for (const { link } of this.connections) {
      if (link.error === undefined) link.frames.socket.keepProcessAlive(wanted);
    }
  }

  async hold(proven: Proven, dialled: boolean, name: string | undefined): Promise<Connection> {
    const { frames, incarnation } = proven;
    const own = this.host.services.incarnation;
    const decides = own === incarnation ? dialled : own < incarnation;
    const outcome = await (decides ? this.decide(proven, dialled) : this.obey(proven));
    if (outcome instanceof Connection) {
      frames.destroy();
      return outcome;
    }
    if (decides) frames.step({ meeting: outcome });
    const connection = new Connection(this.host, proven, dialled, name);
    const meeting = { connection, id: outcome, ready: connection.open() };
    // A context that connects to itself holds both ends, which need different keys.
    const key = own === incarnation ? `${outcome} ${String(dialled)}` : `${incarnation} ${outcome}`;
    this.byId.set(key, meeting);
    void connection.closed.promise.then(() => this.byId.delete(key));
    if (own < incarnation) this.offer(meeting, sideOf(incarnation, dialled));
    frames.socket.keepProcessAlive(this.keepsAlive);
    try {
      await meeting.ready;
    } catch (error) {
      connection.fail(toHawserError(error, 'HAWSER_UNREACHABLE', 'connect'));
      throw connection.link.error!;
    }
    return connection;
  }

  private offer(meeting: Meeting, side: string): void {
    const alike = this.unjoined.get(side) ?? new Set();
    this.unjoined.set(side, alike.add(meeting));
    void meeting.connection.closed.promise.then(() => {
      alike.delete(meeting);
      if (this.unjoined.get(side)?.size === 0) this.unjoined.delete(side);
    });
  }

  /** Gives the connection to join, or the id of a new one. */
  private async decide(
    { frames, incarnation }: Proven,
    dialled: boolean,
  ): Promise<Connection | string> {
    const others = this.unjoined.get(sideOf(incarnation, !dialled)) ?? new Set();
    for (const meeting of others) {
      const { connection } = meeting;
      others.delete(meeting);
      // Once it is ready here, the other side knows of it too.
      await meeting.ready.catch(ignore);
      if (!connection.usable) continue;
      frames.step({ join: meeting.id });
      if ((await frames.next()).raw.joined === true) return connection;
    }
    return randomUUID();
  }

  private async obey({ frames, incarnation }: Proven): Promise<Connection | string> {
    for (;;) {
      const verdict = await frames.next();
      if (!verdict.has('join')) return verdict.text('meeting');
      const meeting = this.byId.get(`${incarnation} ${verdict.text('join')}`);
      await meeting?.ready.catch(ignore);
      const joined = meeting?.connection.usable === true;
      frames.step({ joined });
      if (joined) return meeting.connection;
    }
  }
}
