import type { Allocation, DeviceAllocation } from '@hawser/core/provider';
import { fabricAddon, type Handle, type RailFacts } from '@hawser/native';
import { calling } from './errors.js';
import { nearest } from './nearest.js';
import { HEAD_BYTES } from './packets.js';
import type { Nic, Profile, Traits } from './profile.js';
import { pciPath } from './sysfs.js';

const HOME_RECEIVES = 256;
const OTHER_RECEIVES = 32;

/** One NIC's endpoint. */
export interface Rail extends Nic, RailFacts {
  readonly index: number;
  readonly path: readonly string[];
}

/** One context's open NICs. */
export class Fabric {
  readonly handle: Handle<'fabric'>;
  readonly rails: readonly Rail[];
  /** It carries all packets, while it works. */
  readonly home: Rail;
  readonly traits: Traits;
  readonly maxTransfer: number;
  readonly deviceMemory: boolean;
  closed = false;
  private readonly started = new Set<Rail>();
  private readonly near = new Map<string, Rail[]>();
  private lastId = 0;

  constructor(
    readonly profile: Profile,
    readonly library: number,
  ) {
    const nics = profile.nics(library);
    this.handle = calling('start polling', 'HAWSER_NO_RESOURCE', (native) =>
      native.fabricOpen(profile.settings.timeout),
    );
    try {
      this.rails = nics.map((nic, index) => this.open(nic, index));
      const home = (this.home = this.railsAt(undefined, process.pid)[0]!);
      this.traits = profile.traits(home, library);
      this.maxTransfer = Math.min(...nics.map(({ offer }) => offer.maxTransfer));
      this.deviceMemory = nics.every(({ offer }) => offer.deviceMemory);
      this.start(home);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** For a route or a registration. */
  nextId(): number {
    return (this.lastId = (this.lastId + 1) >>> 0);
  }

  railsNear(allocation: Allocation): readonly Rail[] {
    if (allocation.kind === 'host') return this.railsAt(undefined, process.pid);
    const { pciAddress, device } = allocation as DeviceAllocation;
    return this.railsAt(pciAddress, device);
  }

  /** A rail has no buffers, and is not polled, until it is first used. */
  start(rail: Rail): void {
    if (this.started.has(rail)) return;
    const receives = rail === this.home ? HOME_RECEIVES : OTHER_RECEIVES;
    calling(`register buffers with ${rail.name}`, 'HAWSER_UNREACHABLE', (native) =>
      native.fabricStartRail(
        this.handle,
        rail.index,
        HEAD_BYTES + this.traits.eagerBytes,
        receives,
        this.traits.softwareRma,
      ),
    );
    this.started.add(rail);
  }

  /** Once this returns, no NIC touches any memory. */
  close(): void {
    this.closed = true;
    fabricAddon().release(this.handle);
  }

  private open(nic: Nic, index: number): Rail {
    const { handle, pciAddress } = nic.offer;
    const facts = calling(`open ${nic.name}`, 'HAWSER_UNREACHABLE', (native) =>
      this.profile.open(nic, this.library, (waits) =>
        native.fabricAddRail(this.handle, handle, waits),
      ),
    );
    return { ...nic, ...facts, index, path: pciPath(pciAddress) };
  }

  private railsAt(pciAddress: string | undefined, turn: number): Rail[] {
    const place = `${pciAddress ?? ''} ${turn}`;
    let rails = this.near.get(place);
    if (rails === undefined) {
      rails = nearest(this.rails, pciPath(pciAddress), this.profile.settings.stripes, turn);
      this.near.set(place, rails);
    }
    return rails;
  }
}
