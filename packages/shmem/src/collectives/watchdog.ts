import { clearInterval, setInterval } from 'node:timers';
import { type Pending, warn } from '@hawser/core';
import type { LoadedSettings } from '@hawser/core/settings';
import type { Links } from '../links/links.js';
import { awaitedBy, type Position, RollCall, type TeamProgress } from './roll-call.js';

const TICK_MS = 500;

interface Watched {
  readonly group: WeakRef<TeamProgress>;
  /** The collective that was in progress at the last tick, and for how many ticks it has been. */
  count: number;
  ticks: number;
  asking: boolean;
  warned: boolean;
}

/**
 * Checks on a timer for a stalled collective, and asks the member that it waits for which call that
 * is in. This detects members that made different calls, and costs nothing to a collective that
 * finishes.
 */
export class Watchdog {
  readonly rollCall: RollCall;
  /** By this PE's tag in each team. */
  private readonly teams = new Map<number, Watched>();
  private readonly timer: NodeJS.Timeout | undefined;
  private world: TeamProgress | undefined;

  constructor(
    private readonly links: Links,
    private readonly settings: Pick<LoadedSettings['core'], 'stallWarning' | 'dumpSignal'>,
    private readonly endJob: (reason: string) => void,
  ) {
    this.rollCall = new RollCall(links, (tag, count) => this.positionIn(tag, count));
    if (links.size > 1) this.timer = setInterval(() => this.tick(), TICK_MS).unref();
    if (settings.dumpSignal) process.prependListener(settings.dumpSignal, this.dump);
  }

  watch(group: TeamProgress): void {
    this.world ??= group;
    const watched = { group: new WeakRef(group), count: 0, ticks: 0, asking: false, warned: false };
    if (this.timer !== undefined) this.teams.set(group.members.tagOf(group.rank), watched);
  }

  stop(): void {
    clearInterval(this.timer);
    if (this.settings.dumpSignal) process.off(this.settings.dumpSignal, this.dump);
  }

  /** The collectives in progress. */
  pending(): Pending[] {
    const groups = [...this.teams.values()].flatMap(({ group }) => group.deref() ?? []);
    return groups
      .filter(({ busy }) => busy)
      .map((group) => ({
        operation: group.nameOf(group.count)!,
        count: 1,
        byteLength: 0,
        waitsFor: awaitedBy(group),
      }));
  }

  /** Prints before the context's own dump, which does not know about ranks. */
  private readonly dump = (): void => {
    const calls = this.pending().map(
      ({ operation, waitsFor }) => `${operation}, waiting for ${waitsFor}`,
    );
    process.stderr.write(
      `hawser: PE ${this.links.rank} is process ${process.pid}, in ${calls.join('; ') || 'no collective'}.\n`,
    );
  };

  private positionIn(tag: number, count: number): Position {
    const group = this.teams.get(tag)?.group.deref();
    const world = this.world!;
    return {
      name: group?.nameOf(count),
      // A team that has been garbage-collected has no call running, so count it as arrived.
      arrived: group === undefined || group.count >= count,
      finalizing: world.nameOf(world.count) === 'finalize' && (group === world || !group?.busy),
    };
  }

  private tick(): void {
    const warnAfter = this.settings.stallWarning;
    for (const [tag, watched] of this.teams) {
      const group = watched.group.deref();
      if (group === undefined) this.teams.delete(tag);
      if (!group?.busy) continue;
      if (group.count !== watched.count) {
        Object.assign(watched, { count: group.count, ticks: 0, warned: false });
        continue;
      }
      if (!watched.asking && group.awaited !== group.rank) void this.compare(group, watched);
      if (watched.warned || warnAfter === 0 || ++watched.ticks * TICK_MS < warnAfter) continue;
      watched.warned = true;
      warn(
        'HAWSER_TIMEOUT',
        `PE ${this.links.rank} has waited over ${warnAfter} ms in ${group.nameOf(group.count)!} for ${awaitedBy(group)}. core.stallWarning sets when this is said.`,
      );
    }
  }

  private async compare(group: TeamProgress, watched: Watched): Promise<void> {
    const { count, awaited } = group;
    watched.asking = true;
    const { name, arrived, finalizing } = await this.rollCall.ask(group, awaited);
    watched.asking = false;
    if (!group.busy || group.count !== count) return;
    const ours = group.nameOf(count)!;
    const theirs = arrived || !finalizing ? name : 'finalize';
    if (theirs === undefined || theirs === ours) return;
    this.endJob(
      `it called ${ours} where PE ${group.jobRank(awaited)} called ${theirs}. Every member must make the same collective calls, in the same order`,
    );
  }
}
