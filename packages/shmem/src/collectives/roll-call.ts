import { clearTimeout, setTimeout } from 'node:timers';
import { ignore } from '@hawser/core';
import { namePes } from '../errors.js';
import type { Links } from '../links/links.js';

const ASK = 'where?';
const ANSWER = 'here';
/** Limits a roll call, since it connects to each member that it asks. */
const MAX_ASKED = 256;

/** This PE's progress through one team's collectives. */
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

/** A member's answer to whether it has reached a given collective of a team. */
export interface Position {
  /** The name of its own collective with that number, if it has begun it and remembers it. */
  readonly name?: string;
  readonly arrived: boolean;
  /** It is in `finalize`, and so will never arrive. */
  readonly finalizing: boolean;
}

export function awaitedBy(team: TeamProgress): string {
  return team.awaited === team.rank ? 'its own operations' : `PE ${team.jobRank(team.awaited)}`;
}

/** Asks other members whether they have reached a collective, and answers their questions. */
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

  /**
   * Asks one member about the team's running collective. It never rejects, and may never resolve.
   */
  ask(team: TeamProgress, rank: number): Promise<Position> {
    const id = this.asked++;
    this.post(team.jobRank(rank), ASK, [id, team.members.tagOf(rank), team.count]);
    return new Promise((resolve) => this.questions.set(id, resolve));
  }

  /**
   * Names, in words, the members that have not reached the running collective. Each has `ms` to
   * answer.
   */
  async absentees(team: TeamProgress, ms: number): Promise<string> {
    const { awaited, size } = team;
    const fallback = awaitedBy(team);
    // In a barrier, the likely absentees are the awaited member and those of the ranks before it.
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
