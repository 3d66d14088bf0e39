import { Player } from './player.js';
import { type Starter, startHere } from './process.js';
import type { Role } from './rule.js';
import type { Subject } from './subject.js';
import type { Task } from './wire.js';

const ROLES = ['origin', 'target'] as const;
const TIMEOUT = 60_000;

/**
 * Two processes, which run one rule at a time. After a failure they must be stopped, not reused.
 */
export class Pair {
  private readonly players: Record<Role, Player>;
  private readonly meeting = new Map<Role, unknown>();
  private cases: Partial<Record<Role, string>> = {};
  /** Called at a rule's first meeting, when both contexts are open. */
  private onOpened: (() => void) | undefined;

  /** Without `startTarget`, both are on this host. */
  constructor(
    private readonly subject: Subject,
    startTarget: Starter | undefined,
  ) {
    const here =
      (role: Role): Starter =>
      (observer) =>
        startHere(subject[role] ?? {}, observer);
    this.players = {
      origin: new Player(here('origin')),
      target: new Player(startTarget ?? here('target')),
    };
  }

  /** For a probe, gives the reason to skip the rule, if there is one. */
  async play(task: Task, fatal: boolean): Promise<string | undefined> {
    const { timeout = TIMEOUT } = this.subject;
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_, reject) => {
      const allow = (ms: number): void => {
        clearTimeout(timer);
        timer = setTimeout(() => reject(new Error(`It hung for ${ms} ms.`)), ms);
      };
      // Starting Node on a busy host can be slow, so a short timeout starts only once the contexts
      // are open.
      allow(Math.max(timeout, TIMEOUT));
      this.onOpened = () => allow(timeout);
    });
    this.cases = {};
    try {
      const halves = [this.half('origin', task, false), this.half('target', task, fatal)];
      return (await Promise.race([Promise.all(halves), late]))[0];
    } catch (cause) {
      const lines = [(cause as Error).message, ...ROLES.flatMap((role) => this.describe(role))];
      throw new Error(lines.join('\n'), { cause });
    } finally {
      this.onOpened = undefined;
      clearTimeout(timer);
      for (const role of ROLES) this.players[role].onReport = undefined;
    }
  }

  async stop(): Promise<void> {
    await Promise.all(ROLES.map((role) => this.players[role].process.stop()));
  }

  private half(role: Role, task: Task, dies: boolean): Promise<string | undefined> {
    const player = this.players[role];
    player.output = '';
    return new Promise((resolve, reject) => {
      const fail = (text: string): void => reject(new Error(`The ${role} ${text}`));
      if (player.stray !== undefined) fail(`failed after the rule before: ${player.stray}`);
      void player.process.ended.then((how) =>
        dies ? resolve(undefined) : fail(`ended with ${how}.`),
      );
      player.onReport = (report) => {
        if (report.type === 'meet') this.arrive(role, report.value);
        else if (report.type === 'case') this.cases[role] = report.text;
        else if (report.type === 'done') resolve(report.skipReason);
        else fail(`failed: ${report.text}`);
      };
      player.process.tell({ ...task, role, subject: this.subject });
    });
  }

  private arrive(role: Role, value: unknown): void {
    const { meeting, players } = this;
    if (meeting.set(role, value).size < ROLES.length) return;
    players.target.process.tell({ type: 'met', value: meeting.get('origin') });
    players.origin.process.tell({ type: 'met', value: meeting.get('target') });
    meeting.clear();
    this.onOpened?.();
    this.onOpened = undefined;
  }

  private describe(role: Role): string[] {
    const { output } = this.players[role];
    const last = this.cases[role];
    return [
      ...(last === undefined ? [] : [`The ${role}'s last case: ${last}`]),
      ...(output === '' ? [] : [`The ${role} wrote: ${output.trimEnd()}`]),
    ];
  }
}
