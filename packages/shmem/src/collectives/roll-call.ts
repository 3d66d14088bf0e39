import { clearTimeout, setTimeout } from 'node:timers';
import { ignore, namePes } from '../errors.js';
import type { Links } from '../links/links.js';

const ASK = 'where?';
const ANSWER = 'here';
/** A roll call connects to each member that it asks. */
const MAX_ASKED = 256;

/** How far one team has come on this PE. */
export interface TeamProgress {
  readonly rank: number;
  readonly size: number;
  readonly count: number;
  readonly awaited: number;
  readonly busy: boolean;
  readonly members: { tagOf(rank: number): number };
  jobRank(rank: number): number;
  nameOf(number: number): string | undefined;
}

/** Where a member is, with regard to one collective of one team. */
export interface Position {
  /** Its own call in that place, if it has made one and remembers it. */
  readonly name?: string;
  readonly arrived: boolean;
  /** It will make no further call. */
  readonly finalizing: boolean;
}

export function awaitedBy(team: TeamProgress): string {
  return team.awaited === team.rank ? 'its own operations' : `PE ${team.jobRank(team.awaited)}`;
}

/** Asks other members where they are, and answers them. */
export class RollCall {
  private readonly questions = new Map<number, (position: Position) => void>();
  private asked = 0;

  constructor(
    private readonly links: Links,
    positionIn: (tag: number, count: number) => Position,
  ) {
    links.notes.handle(ASK, (text, rank) => {
      const [id, tag, count] = JSON.parse(text) as [number, number, number];
      this.post(rank, ANSWER, [id, positionIn(tag, count)]);
    });
    links.notes.handle(ANSWER, (text) => {
      const [id, position] = JSON.parse(text) as [number, Position];
      this.questions.get(id)?.(position);
      this.questions.delete(id);
    });
  }

  /** About the team's collective in progress. It never rejects, and may never resolve. */
  ask(team: TeamProgress, rank: number): Promise<Position> {
    const id = this.asked++;
    this.post(team.jobRank(rank), ASK, [id, team.members.tagOf(rank), team.count]);
    return new Promise((resolve) => this.questions.set(id, resolve));
  }

  /** Says which members have not come to the collective in progress. Each has `ms` to answer. */
  async absentees(team: TeamProgress, ms: number): Promise<string> {
    const { awaited, size } = team;
    const fallback = awaitedBy(team);
    // In a barrier, those that this PE has not heard of are the awaited one and those before it.
    const ranks = Array.from(
      { length: Math.min(size, MAX_ASKED) },
      (_, back) => (awaited - back + size) % size,
    ).filter((rank) => rank !== team.rank);
    const answers = new Map<number, Position>();
    const first = this.asked;
    const asking = ranks.map(async (rank) => answers.set(rank, await this.ask(team, rank)));
    let timer: NodeJS.Timeout | undefined;
    await Promise.race([
      Promise.all(asking),
      new Promise((resolve) => (timer = setTimeout(resolve, ms))),
    ]);
    clearTimeout(timer);
    for (let id = first; id < first + ranks.length; id++) this.questions.delete(id);
    const named = (arrived: false | undefined, remark: string): string[] => {
      const found = ranks.filter((rank) => answers.get(rank)?.arrived === arrived);
      const inJob = found.map((rank) => team.jobRank(rank)).sort((a, b) => a - b);
      return found.length > 0 ? [`${namePes(inJob)}, which ${remark}`] : [];
    };
    const absent = [...named(false, 'had not arrived'), ...named(undefined, 'did not answer')];
    return absent.join(', and ') || fallback;
  }

  private post(rank: number, topic: string, value: unknown): void {
    const { links } = this;
    const connected = links.to(rank).connect();
    connected.then((peer) => links.notes.post(peer, topic, JSON.stringify(value))).catch(ignore);
  }
}
