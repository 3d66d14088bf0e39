import type { Allocation, DeviceAllocation } from '@hawser/core/provider';
import { fabricAddon, type FabricOffer, type Handle, type RailFacts } from '@hawser/native';
import { calling } from './errors.js';
import { version, withoutForcedRdma } from './library.js';
import { nearest } from './nearest.js';
import { deviceName, findOffers } from './offers.js';
import { HEAD_BYTES } from './packets.js';
import { type EfaSettings, isStandIn } from './settings.js';
import { pciPath } from './sysfs.js';

/** The longest header of the fabric `efa`. Ours is shorter. */
const LARGEST_HEADER = 168;
/** That of current devices. It serves until one is open, and for stand-ins. */
export const USUAL_EAGER_BYTES = 8928 - LARGEST_HEADER;
const MAX_EAGER_BYTES = 32 << 10;
const HOME_RECEIVES = 256;
const OTHER_RECEIVES = 32;

/** One NIC's endpoint. */
export interface Rail extends RailFacts {
  readonly index: number;
  readonly name: string;
  readonly path: readonly string[];
}

function eagerBytesOf({ mtu }: FabricOffer, { maxSend = Infinity }: Rail, library: number): number {
  // Before 2.1, libfabric had already taken the header off.
  const eager = mtu - (library >= version(2, 1) ? LARGEST_HEADER : 0);
  return Math.min(mtu > 0 ? eager : USUAL_EAGER_BYTES, maxSend - HEAD_BYTES, MAX_EAGER_BYTES);
}

/** One context's open NICs. */
export class Fabric {
  readonly handle: Handle<'fabric'>;
  /** What a peer must have too: `efa`, `efa-direct`, or a stand-in's provider. */
  readonly name: string;
  readonly rails: readonly Rail[];
  /** It carries all packets. */
  readonly home: Rail;
  readonly eagerBytes: number;
  readonly maxTransfer: number;
  readonly deviceMemory: boolean;
  readonly rdmaRead: boolean;
  /** Whether a transfer needs its target to poll. */
  readonly softwareRma: boolean;
  closed = false;
  private readonly started = new Set<Rail>();
  private readonly near = new Map<string, Rail[]>();
  private lastId = 0;

  constructor(
    private readonly settings: EfaSettings,
    readonly library: number,
  ) {
    const offers = findOffers(settings, library);
    const first = offers[0]!;
    this.name = isStandIn(settings) ? settings.fabricProvider : first.fabric;
    this.handle = calling('start polling', 'HAWSER_NO_RESOURCE', (native) =>
      native.fabricOpen(settings.timeout),
    );
    try {
      this.rails = offers.map((offer, index) => this.open(offer, index));
      const home = (this.home = this.railsAt(undefined, process.pid)[0]!);
      const direct = this.name === 'efa-direct';
      this.eagerBytes = eagerBytesOf(first, home, library);
      this.maxTransfer = Math.min(...offers.map(({ maxTransfer }) => maxTransfer));
      this.deviceMemory = first.deviceMemory;
      // A library too old to say offers device memory only where the NIC can read.
      this.rdmaRead = direct || !(home.emulatedRead ?? !first.deviceMemory);
      this.softwareRma = !direct && (!this.rdmaRead || home.emulatedWrite !== false);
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
        HEAD_BYTES + this.eagerBytes,
        receives,
        this.softwareRma,
      ),
    );
    this.started.add(rail);
  }

  /** Once this returns, no NIC touches any memory. */
  close(): void {
    this.closed = true;
    fabricAddon().release(this.handle);
  }

  private open(offer: FabricOffer, index: number): Rail {
    const name = deviceName(offer);
    const facts = calling(`open ${name}`, 'HAWSER_UNREACHABLE', (native) =>
      withoutForcedRdma(this.library, () => native.fabricAddRail(this.handle, offer.handle)),
    );
    return { ...facts, index, name, path: pciPath(offer.pciAddress) };
  }

  private railsAt(pciAddress: string | undefined, turn: number): Rail[] {
    const place = `${pciAddress ?? ''} ${turn}`;
    let rails = this.near.get(place);
    if (rails === undefined) {
      rails = nearest(this.rails, pciPath(pciAddress), this.settings.stripes, turn);
      this.near.set(place, rails);
    }
    return rails;
  }
}
