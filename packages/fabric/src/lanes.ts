import type { Rail } from './fabric.js';

/** A remote allocation as one of its owner's rails knows it. */
export interface Door {
  readonly rail: number;
  readonly base: bigint;
  readonly key: bigint;
}

/** One way to a remote allocation. */
export interface Lane {
  readonly rail: Rail;
  readonly door: Door;
}

export const nameOf = ({ rail, key }: Pick<Door, 'rail' | 'key'>): string => `${rail} ${key}`;

/** Which of our NICs talks to which of one peer's, given their subnets and what has failed. */
export class Lanes {
  /** No subnet is on both sides, so routers join them, and any NIC may reach any other. */
  private readonly routed: boolean;
  private readonly retired = new Set<Rail>();
  /** Of the peer's rails. A suspect one has failed with a rail of ours that may have been the cause. */
  private readonly health = new Map<number, 'suspect' | 'dead'>();
  private readonly closedDoors = new Set<string>();
  /** By doors, and by near rails. */
  private chosen = new WeakMap<object, Map<object, Lane[]>>();

  constructor(
    private readonly ours: readonly Rail[],
    private readonly theirs: readonly { readonly subnet?: string | undefined }[],
  ) {
    const subnets = new Set(ours.flatMap(({ subnet }) => subnet ?? []));
    this.routed = !theirs.some(({ subnet }) => subnet !== undefined && subnets.has(subnet));
  }

  /** One for each door or each `near` rail, whichever are more. Farther rails serve where those cannot. */
  choose(near: readonly Rail[], doors: readonly Door[]): Lane[] {
    let byRails = this.chosen.get(doors);
    if (byRails === undefined) this.chosen.set(doors, (byRails = new Map<object, Lane[]>()));
    let lanes = byRails.get(near);
    if (lanes !== undefined) return lanes;
    const open = doors.filter((door) => !this.closedDoors.has(nameOf(door)));
    const best = this.best(open.map(({ rail }) => rail));
    const usable = open.filter(({ rail }) => best.includes(rail));
    lanes = [];
    for (let i = 0; usable.length > 0 && i < Math.max(near.length, usable.length); i++) {
      const door = usable[i % usable.length]!;
      const rail = this.railTo(door.rail, [near[i % near.length]!, ...near]);
      if (!lanes.some((lane) => lane.rail === rail && lane.door === door))
        lanes.push({ rail, door });
    }
    byRails.set(near, lanes);
    return lanes;
  }

  /** The pair for packets, if any is left. It is the two home rails where it can be. */
  forPackets(home: Rail, theirHome: number): { rail: Rail; remote: number } | undefined {
    const [remote] = this.best([theirHome, ...this.theirs.keys()]);
    return remote === undefined ? undefined : { rail: this.railTo(remote, [home]), remote };
  }

  /** Those of the `near` rails that the peer can reach, or else as many others. */
  reachable(near: readonly Rail[]): Rail[] {
    const serves = (rail: Rail): boolean => this.theirs.some((_, at) => this.joins(rail, at));
    const found = near.filter(serves);
    return found.length > 0 ? found : this.ours.filter(serves).slice(0, near.length);
  }

  /** Nothing says which end of a pair has failed, so both are avoided while there are others. */
  onFailure(rail: Rail, remote: number): void {
    if (!this.joins(rail, remote)) return;
    this.chosen = new WeakMap();
    const others = this.ours.filter((other) => other !== rail);
    const spare = others.some((other) => this.theirs.some((_, at) => this.joins(other, at)));
    const blamesBoth = spare && !this.health.has(remote);
    this.health.set(remote, blamesBoth ? 'suspect' : 'dead');
    if (blamesBoth) this.retired.add(rail);
  }

  /** Its key no longer works at that NIC. */
  close(door: Door): void {
    this.closedDoors.add(nameOf(door));
    this.chosen = new WeakMap();
  }

  private joins(rail: Rail, remote: number): boolean {
    if (this.retired.has(rail) || this.health.get(remote) === 'dead') return false;
    return this.routed || rail.subnet === this.theirs[remote]!.subnet;
  }

  private railTo(remote: number, preferred: readonly Rail[]): Rail {
    return [...preferred, ...this.ours].find((rail) => this.joins(rail, remote))!;
  }

  /** Those that we reach, less the suspect ones if that leaves any. */
  private best(remotes: readonly number[]): number[] {
    const reached = remotes.filter((remote) => this.ours.some((rail) => this.joins(rail, remote)));
    const sound = reached.filter((remote) => !this.health.has(remote));
    return sound.length > 0 ? sound : reached;
  }
}
